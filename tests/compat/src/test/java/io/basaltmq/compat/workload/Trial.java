package io.basaltmq.compat.workload;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Expiry;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageQueue;

/** One workload and its follower on one broker, through any number of disturbances. */
public final class Trial {
  private static final int QUEUES = 2;

  private final Rig rig;
  private volatile Server server;
  private final Random random;
  private final Workload workload;
  private final Follower follower;

  /** The server runs, on {@link #broker} or on settings derived from it. */
  public Trial(Rig rig, Server server, long seed, Function<List<MessageQueue>, Workload> kind) {
    this.rig = rig;
    this.server = server;
    this.random = new Random(seed);
    BrokerApi broker = rig.broker(server);
    String topic = broker.createTopic(QUEUES);
    List<MessageQueue> queues =
        IntStream.range(0, QUEUES).mapToObj(id -> Rig.queue(topic, id)).toList();
    this.workload = kind.apply(queues);
    this.follower =
        new Follower(
            () -> this.server.storeDirectory(), broker.createQueue(), queues, workload::neededFrom);
  }

  /** The follower expires segments, since with 0 hours retention would now and then outrun it. */
  public static ServerSpec broker() {
    // Its kills must find a tail that is not synced, and its pace must not be the disk's.
    return Expiry.broker()
        .with("flushDiskType", "ASYNC_FLUSH")
        .with("fileReservedTime", 1)
        .with("transactionCheckMax", 1_000_000);
  }

  /**
   * Runs the workload until so many more sends are acknowledged, and on through the disturbance,
   * which may end the broker.
   */
  public void run(int sends, Runnable disturbance) {
    run(sends, (broker, unused) -> () -> follower.catchUp(broker), traffic -> disturbance.run());
  }

  /** The same for a paced workload. The disturbance is given a check that all actors still work. */
  public void runPaced(int sends, Consumer<Runnable> disturbance) {
    Actor following = (broker, unused) -> () -> follower.catchUp(broker);
    run(sends, following.paced(10), traffic -> disturbance.accept(traffic::assertRunning));
  }

  private void run(int sends, Actor following, Consumer<Traffic> disturbance) {
    int enough = workload.acknowledged() + sends;
    try (var traffic = new Traffic()) {
      traffic.start(server, following, 0);
      workload.actors().forEach(actor -> traffic.start(server, actor, random.nextLong()));
      eventually(
          () -> {
            traffic.assertRunning();
            assertThat(workload.acknowledged()).isGreaterThanOrEqualTo(enough);
          });
      disturbance.accept(traffic);
    }
  }

  /** Goes on with another broker, which has taken over the log. */
  public void moveTo(Server successor) {
    server = successor;
  }

  /** Lets the broker, which must be running, deliver what it owes, and checks the whole run. */
  public Tally finish() {
    try (var traffic = new Traffic()) {
      traffic.start(server, (broker, unused) -> () -> follower.catchUp(broker), 0);
      BrokerApi settler = rig.broker(server);
      workload.settle(settler);
      // Or it would go on being sent checks that nobody reads.
      settler.wire().close();
      traffic.assertRunning();
    }
    follower.catchUp(rig.broker(server));
    return workload.check(follower);
  }
}
