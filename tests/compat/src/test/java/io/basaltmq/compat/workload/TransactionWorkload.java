package io.basaltmq.compat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.math.LongMath;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.compat.workload.TransactionLedger.Entry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/**
 * Opens transactions, and settles them at once, later, or only when checked. Some verdicts are
 * repeated or contradicted, some messages have a delay, and some stay open to the end.
 */
public final class TransactionWorkload implements Workload {
  /** Longer than a restart, so that verdicts cross one. */
  private static final int LATER_MAX_MILLIS = 4_000;

  private static final int DELAY_MILLIS = 200;
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(30);

  private final String group = Names.unique("producers");
  private final List<MessageQueue> queues;
  private final long openMaxMillis;
  private final TransactionLedger states = new TransactionLedger();
  private final Later later = new Later();
  private final Map<Entry, Half> unanswered = new ConcurrentHashMap<>();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private volatile boolean ending;

  public TransactionWorkload(List<MessageQueue> queues) {
    this(queues, Long.MAX_VALUE);
  }

  /** None stays open longer than this, so that a long run has a steady number open. */
  public TransactionWorkload(List<MessageQueue> queues, long openMaxMillis) {
    this.openMaxMillis = openMaxMillis;
    this.queues = queues;
  }

  /** The producer group that is asked about its transactions. */
  public String group() {
    return group;
  }

  @Override
  public List<Actor> actors() {
    Actor opener =
        (broker, random) ->
            () -> {
              later.runOneIfDue(broker);
              open(broker, random);
            };
    Actor answerer =
        new Actor() {
          @Override
          public Runnable connect(BrokerApi broker, Random random) {
            return answerChecks(broker);
          }

          /** The broker's checks set its pace. */
          @Override
          public Actor paced(double perSecond) {
            return this;
          }
        };
    return List.of(opener, opener, opener, answerer);
  }

  @Override
  public int acknowledged() {
    return acknowledged.get();
  }

  /** Only checks settle what is open, so one that the broker forgot stays open. */
  @Override
  public void settle(BrokerApi broker) {
    ending = true;
    Map.copyOf(unanswered).forEach((entry, half) -> decide(broker, entry, half, false));
    Runnable answerOne = answerChecks(broker);
    // Its checks keep the wait for the others from blocking.
    Half.send(broker, group, broker.createQueue(), Follower.bodyFor("metronome", 20));
    long deadline = System.currentTimeMillis() + Patience.LIMIT_MILLIS;
    for (Entry open : states.unsettled()) {
      while (!open.isSettled() && System.currentTimeMillis() < deadline) {
        answerOne.run();
      }
    }
    Timers.deliveredBy(broker, broker.createQueue(), System.currentTimeMillis() + DELAY_MILLIS);
  }

  @Override
  public Tally check(Follower seen) {
    return states.check(seen);
  }

  private void open(BrokerApi broker, Random random) {
    long now = System.currentTimeMillis();
    int kind = random.nextInt(50);
    long decidedAt =
        kind == 0
            ? LongMath.saturatedAdd(now, openMaxMillis)
            : kind < 15 ? now + random.nextInt(LATER_MAX_MILLIS) : now;
    String name = Names.unique("transaction");
    Entry entry = states.add(name, random.nextInt(4) > 0, decidedAt);
    Half half =
        Half.send(
            broker,
            group,
            queues.get(random.nextInt(queues.size())),
            Follower.bodyFor(name, 40 + random.nextInt(800)),
            random.nextInt(10) == 0 ? Map.of(Timers.DELAY_MS, "" + DELAY_MILLIS) : Map.of());
    entry.logOffset = half.logOffset();
    acknowledged.incrementAndGet();

    if (kind >= 15) {
      decide(broker, entry, half, false);
    } else if (kind >= 7) {
      later.at(decidedAt, connection -> decide(connection, entry, half, false));
    }
    if (random.nextInt(5) == 0) {
      boolean commits = random.nextBoolean();
      later.at(
          now + random.nextInt(LATER_MAX_MILLIS),
          connection -> secondGuess(connection, entry, commits ? half.commit() : half.rollback()));
    }
  }

  private Runnable answerChecks(BrokerApi broker) {
    long connectedAt = System.currentTimeMillis();
    Request heartbeat = Half.heartbeat(group);
    broker.call(heartbeat).ok();
    var sinceHeartbeat = Stopwatch.createStarted();
    return () -> {
      if (sinceHeartbeat.elapsed().compareTo(HEARTBEAT_INTERVAL) > 0) {
        broker.call(heartbeat).ok();
        sinceHeartbeat.reset().start();
      }
      Frame check = broker.wire().nextRequest();
      Half half = Half.askedAboutIn(check);
      Entry entry = states.get(Follower.nameOf(check.messages().get(0)));
      if (entry == null || (!ending && System.currentTimeMillis() < entry.decidedAt)) {
        broker.wire().send(half.unknown());
        return;
      }
      // A check may cross a verdict on its way, but not one from before this connection.
      if (entry.settledAt < connectedAt) {
        entry.checkedAgainOnceSettled = true;
      }
      decide(broker, entry, half, true);
    };
  }

  private void decide(BrokerApi broker, Entry entry, Half half, boolean checked) {
    Request verdict = entry.commits ? half.commit() : half.rollback();
    entry.verdictSent = true;
    unanswered.put(entry, half);
    boolean counted = send(broker, entry, verdict.with("fromTransactionCheck", checked));
    if (counted && checked) {
      entry.settledByCheck = true;
    }
    entry.settledAt = Math.min(entry.settledAt, System.currentTimeMillis());
    unanswered.remove(entry);
  }

  /** Only once the first verdict is known to have counted, so that the outcome stays certain. */
  private static void secondGuess(BrokerApi broker, Entry entry, Request verdict) {
    if (entry.isSettled()) {
      assertThat(send(broker, entry, verdict)).as("%s counted for %s", verdict, entry).isFalse();
    }
  }

  private static boolean send(BrokerApi broker, Entry entry, Request verdict) {
    Frame reply = broker.call(verdict);
    if (reply.code() != ResponseCode.SUCCESS) {
      reply.expect(ResponseCode.ILLEGAL_OPERATION);
      return false;
    }
    entry.verdictsAccepted.incrementAndGet();
    return true;
  }
}
