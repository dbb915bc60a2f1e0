package io.basaltmq.broker.core.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of the reply to {@code BROKER_STATUS}.
 *
 * @param disk absent while the disk has room
 */
public record BrokerStatus(long logStart, long logEnd, List<Store> stores, @Nullable Disk disk) {
  /**
   * A disk that is filling.
   *
   * @param holders the oldest unread messages that keep it from being relieved
   */
  public record Disk(boolean refusesSends, String problem, List<Holder> holders) {}

  /**
   * Unread messages of one topic.
   *
   * @param group absent if no group reads the topic
   * @param heldBytes the size of the log from the oldest of them on
   */
  public record Holder(String topic, @Nullable String group, long heldBytes) {}

  /**
   * One view of the log.
   *
   * @param engine "rocksdb" or "file"
   * @param pending timers not fired or transactions open, and absent for other stores
   * @param switchingTo absent, as its percentage is, unless a switch is under way
   * @param lastFailure why the last switch was given up, if it was
   */
  public record Store(
      String name,
      String engine,
      String state,
      long checkpoint,
      @Nullable Long pending,
      @Nullable String switchingTo,
      @Nullable Integer switchPercent,
      @Nullable String lastFailure) {}
}
