package io.basaltmq.compat.workload;

import io.basaltmq.compat.support.BrokerApi;
import java.util.Random;

/** One client of a workload, with a thread and a connection of its own. */
@FunctionalInterface
public interface Actor {
  /** Returns the step that is repeated for as long as this connection lasts. */
  Runnable connect(BrokerApi broker, Random random);
}
