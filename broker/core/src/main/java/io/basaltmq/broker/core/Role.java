package io.basaltmq.broker.core;

import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;

/** Whether this broker is its replica set's master. Operations ask it. For any thread. */
public final class Role {
  private volatile boolean master;

  private Role(boolean master) {
    this.master = master;
  }

  public static Role master() {
    return new Role(true);
  }

  public static Role replica() {
    return new Role(false);
  }

  public boolean isMaster() {
    return master;
  }

  /** Refuses what changes the log, or would be undone by the next copy from the master. */
  public void requireMaster() {
    if (!master) {
      throw new Refusal(Cause.NOT_MASTER, "this broker is a slave: ask its master");
    }
  }

  public void promote() {
    master = true;
  }
}
