package io.basaltmq.compat.workload;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.compat.workload.TimerLedger.Entry;
import io.basaltmq.compat.workload.TimerLedger.Recall;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** Sets timers of every kind, and recalls some: early, at their due time, and too late. */
public final class TimerWorkload implements Workload {
  /** Longer than a restart, so that timers are pending across one. */
  private static final int DELAY_MAX_MILLIS = 5_000;

  private static final int SETTERS = 3;

  private final List<MessageQueue> queues;
  private final TimerLedger states = new TimerLedger();
  private final Later later = new Later();
  private final AtomicInteger acknowledged = new AtomicInteger();

  public TimerWorkload(List<MessageQueue> queues) {
    this.queues = queues;
  }

  @Override
  public List<Actor> actors() {
    Actor setter =
        (broker, random) ->
            () -> {
              later.runOneIfDue(broker);
              set(broker, random);
            };
    return Collections.nCopies(SETTERS, setter);
  }

  @Override
  public int acknowledged() {
    return acknowledged.get();
  }

  @Override
  public void settle(BrokerApi broker) {
    Timers.deliveredBy(broker, broker.createQueue(), System.currentTimeMillis() + DELAY_MAX_MILLIS);
  }

  @Override
  public Tally check(Follower seen) {
    return states.check(seen);
  }

  private void set(BrokerApi broker, Random random) {
    MessageQueue queue = queues.get(random.nextInt(queues.size()));
    String name = Names.unique("timer");
    String body = Follower.bodyFor(name, 40 + random.nextInt(800));
    int kind = random.nextInt(10);
    // Half are short, so that firing goes on from the first moment.
    int delay =
        kind == 0 ? 1_000 : 50 + random.nextInt(random.nextBoolean() ? 300 : DELAY_MAX_MILLIS - 50);
    long now = System.currentTimeMillis();
    Entry timer = states.add(name, now + delay);
    Frame reply =
        broker.call(
            switch (kind) {
              case 0 -> Timers.set(queue, body, Timers.LEVEL, Hurried.LEVEL_OF_1_S);
              case 1, 2, 3 -> Timers.set(queue, body, Timers.DELIVER_MS, timer.notBefore);
              default -> Timers.set(queue, body, Timers.DELAY_MS, delay);
            });
    timer.logOffset = reply.ok().logOffset();
    acknowledged.incrementAndGet();

    boolean isRecalled = random.nextInt(10) == 0;
    long recallAt =
        now + (random.nextBoolean() ? random.nextInt(delay) : delay + random.nextInt(-5, 5));
    String handle = reply.command().getExtFields().get("recallHandle");
    if (isRecalled && handle != null) {
      later.at(recallAt, connection -> recall(connection, queue, timer, handle));
    }
  }

  private static void recall(BrokerApi broker, MessageQueue queue, Entry timer, String handle) {
    timer.recall = Recall.UNANSWERED;
    Frame reply = broker.call(Timers.recall(queue, handle));
    timer.recallAnsweredAt = System.currentTimeMillis();
    if (reply.code() == ResponseCode.SUCCESS) {
      timer.recall = Recall.TAKEN;
    } else {
      reply.expect(ResponseCode.ILLEGAL_OPERATION);
      timer.recall = Recall.REFUSED;
    }
  }
}
