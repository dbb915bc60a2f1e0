package io.basaltmq.compat.workload;

import io.basaltmq.compat.support.BrokerApi;
import java.util.List;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * Timers and transactions at once. Two trials cannot share a broker, since each expires its log.
 */
public record MixedWorkload(TimerWorkload timers, TransactionWorkload transactions)
    implements Workload {
  public MixedWorkload(List<MessageQueue> queues) {
    this(new TimerWorkload(queues), new TransactionWorkload(queues));
  }

  @Override
  public List<Actor> actors() {
    return Stream.concat(timers.actors().stream(), transactions.actors().stream()).toList();
  }

  /** Of the slower kind, so that neither is starved. */
  @Override
  public int acknowledged() {
    return Math.min(timers.acknowledged(), transactions.acknowledged());
  }

  @Override
  public void settle(BrokerApi broker) {
    timers.settle(broker);
    transactions.settle(broker);
  }

  @Override
  public Tally check(Follower seen) {
    var tally = new Tally();
    tally.include("timers", timers.check(seen));
    tally.include("transactions", transactions.check(seen));
    return tally;
  }
}
