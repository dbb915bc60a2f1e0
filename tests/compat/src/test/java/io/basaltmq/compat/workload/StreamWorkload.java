package io.basaltmq.compat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Popper.Popped;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/**
 * About 2,200 ordinary messages a second, alone and in batches, which are pulled, popped or looked
 * up by key.
 */
public final class StreamWorkload implements Workload {
  private static final int QUEUES = 2;
  private static final int BATCH = 32;
  private static final int POLL_MILLIS = 500;
  private static final int INVISIBLE_MILLIS = 2_000;

  private final String group = Names.unique("group");
  private final String pulledTopic;
  private final String poppedTopic;
  private final MessageQueue keyed;
  private final LongConsumer sendNanos;
  private final Owed toPull = new Owed();
  private final Owed toPop = new Owed();
  private final Owed toFind = new Owed();
  private final AtomicLongArray nextOffsets = new AtomicLongArray(QUEUES);
  private final AtomicLongArray committed = new AtomicLongArray(QUEUES);
  private final AtomicInteger returned = new AtomicInteger();

  /** {@code sendNanos} is told how long each single send took. */
  public StreamWorkload(BrokerApi broker, LongConsumer sendNanos) {
    this.pulledTopic = broker.createTopic(QUEUES);
    this.poppedTopic = broker.createTopic(QUEUES);
    this.keyed = broker.createQueue();
    this.sendNanos = sendNanos;
  }

  @Override
  public List<Actor> actors() {
    return List.of(
        every(
            100,
            (broker, random) -> sendOne(broker, anyQueue(pulledTopic, random), toPull, random)),
        every(
            100, (broker, random) -> sendOne(broker, anyQueue(poppedTopic, random), toPop, random)),
        every(
            60,
            (broker, random) -> sendBatch(broker, anyQueue(pulledTopic, random), toPull, random)),
        every(
            3, (broker, random) -> sendBatch(broker, anyQueue(poppedTopic, random), toPop, random)),
        puller(0).paced(70),
        puller(1).paced(70),
        every(15, (broker, random) -> pop(broker, () -> random.nextInt(50) > 0)),
        every(15, (broker, random) -> pop(broker, () -> random.nextInt(50) > 0)),
        every(
            5,
            (broker, random) -> {
              lookUp(broker);
              sendOne(broker, keyed, toFind, random);
            }));
  }

  @Override
  public int acknowledged() {
    return toPull.acknowledged() + toPop.acknowledged() + toFind.acknowledged();
  }

  @Override
  public long neededFrom() {
    return Math.min(toPull.neededFrom(), Math.min(toPop.neededFrom(), toFind.neededFrom()));
  }

  @Override
  public void settle(BrokerApi broker) {
    long deadline = System.currentTimeMillis() + Patience.LIMIT_MILLIS;
    while (neededFrom() != Long.MAX_VALUE && System.currentTimeMillis() < deadline) {
      IntStream.range(0, QUEUES).forEach(id -> pull(broker, id));
      pop(broker, () -> true);
      lookUp(broker);
    }
  }

  @Override
  public Tally check(Follower seen) {
    var tally = new Tally();
    tally.events("to pull", toPull.acknowledged());
    tally.events("to pop", toPop.acknowledged());
    tally.events("popped again", returned.get());
    tally.events("to look up", toFind.acknowledged());
    tally.faults("never pulled", toPull.numbers());
    tally.faults("never popped", toPop.numbers());
    tally.faults("never found", toFind.numbers());
    return tally;
  }

  private static Actor every(int perSecond, BiConsumer<BrokerApi, Random> step) {
    Actor actor = (broker, random) -> () -> step.accept(broker, random);
    return actor.paced(perSecond);
  }

  private static MessageQueue anyQueue(String topic, Random random) {
    return Rig.queue(topic, random.nextInt(QUEUES));
  }

  private static String body(int number, Random random) {
    return Follower.bodyFor("" + number, 20 + random.nextInt(400));
  }

  private static int numberOf(MessageExt message) {
    return Integer.parseInt(Follower.nameOf(message));
  }

  private void sendOne(BrokerApi broker, MessageQueue queue, Owed owed, Random random) {
    owed.send(
        1,
        number -> {
          Request send =
              Requests.send(
                  queue, body(number, random), Map.of("KEYS", "key-" + number, "TAGS", "single"));
          long start = System.nanoTime();
          Frame reply = broker.call(send);
          sendNanos.accept(System.nanoTime() - start);
          return reply;
        });
  }

  private static void sendBatch(BrokerApi broker, MessageQueue queue, Owed owed, Random random) {
    owed.send(
        BATCH,
        first ->
            broker.call(
                Requests.sendBatch(
                    queue,
                    IntStream.range(first, first + BATCH)
                        .mapToObj(number -> body(number, random))
                        .toList())));
  }

  /** Only for brokers that stop cleanly: a kill may take the latest commits. */
  private Actor puller(int id) {
    return (broker, random) -> {
      assertThat(broker.committed(group, Rig.queue(pulledTopic, id)).orElse(0))
          .as("the committed offset")
          .isBetween(committed.get(id), nextOffsets.get(id));
      return () -> pull(broker, id);
    };
  }

  private void pull(BrokerApi broker, int id) {
    long offset = nextOffsets.get(id);
    Frame reply =
        broker.call(
            Requests.pull(Rig.queue(pulledTopic, id), offset)
                .with("consumerGroup", group)
                .with(
                    "sysFlag",
                    Requests.PULL_CARRIES_SUBSCRIPTION
                        | Requests.PULL_SUSPENDS
                        | Requests.PULL_COMMITS)
                .with("commitOffset", offset)
                .with("suspendTimeoutMillis", POLL_MILLIS));
    // Retention may take a message whose send was never answered. If it took more, they stay owed.
    assertThat(reply.code())
        .as("%s", reply)
        .isIn(ResponseCode.SUCCESS, ResponseCode.PULL_NOT_FOUND, ResponseCode.PULL_OFFSET_MOVED);
    assertThat(reply.number("nextBeginOffset")).as("%s", reply).isGreaterThanOrEqualTo(offset);
    if (reply.code() == ResponseCode.SUCCESS) {
      committed.set(id, offset);
      reply.messages().forEach(message -> toPull.settle(numberOf(message)));
    }
    nextOffsets.set(id, reply.number("nextBeginOffset"));
  }

  /** A message that is not acknowledged stays owed, so it must return. */
  private void pop(BrokerApi broker, BooleanSupplier acknowledges) {
    var popper = new Popper(broker, group, poppedTopic);
    List<Integer> acks = new ArrayList<>();
    for (Popped popped :
        popper.pop(popper.request(INVISIBLE_MILLIS).with("pollTime", POLL_MILLIS))) {
      if (popped.message().getReconsumeTimes() > 0) {
        returned.incrementAndGet();
      }
      if (acknowledges.getAsBoolean()) {
        toPop.settle(numberOf(popped.message()));
        acks.add(broker.wire().send(popper.about(RequestCode.ACK_MESSAGE, popped)));
      }
    }
    // Retention may take a message as soon as it is settled here, which is before its
    // acknowledgement.
    acks.forEach(
        opaque ->
            assertThat(broker.wire().replyTo(opaque).code())
                .isIn(ResponseCode.SUCCESS, ResponseCode.NO_MESSAGE));
  }

  /** Oldest first, up to one that the index does not have yet. */
  private void lookUp(BrokerApi broker) {
    for (int number : toFind.numbers()) {
      Frame reply = broker.call(Requests.queryByKey(keyed.getTopic(), "key-" + number));
      if (reply.code() == ResponseCode.QUERY_NOT_FOUND) {
        return;
      }
      assertThat(reply.ok().messages()).map(StreamWorkload::numberOf).containsExactly(number);
      toFind.settle(number);
    }
  }
}
