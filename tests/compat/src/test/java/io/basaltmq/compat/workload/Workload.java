package io.basaltmq.compat.workload;

import io.basaltmq.compat.support.BrokerApi;
import java.util.List;

/** Traffic of one kind, whose memory outlasts connections and restarts. */
public interface Workload {
  List<Actor> actors();

  /** How many sends the broker has acknowledged. */
  int acknowledged();

  /** The log offset from which retention must spare what this workload reads for itself. */
  default long neededFrom() {
    return Long.MAX_VALUE;
  }

  /** With the actors stopped, returns when all that is owed should be in the queues. */
  void settle(BrokerApi broker);

  /** Compares what was promised with what was seen. */
  Tally check(Follower seen);
}
