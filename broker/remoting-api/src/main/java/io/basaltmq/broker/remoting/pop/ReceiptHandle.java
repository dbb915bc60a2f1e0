package io.basaltmq.broker.remoting.pop;

import com.google.common.base.Ascii;
import io.basaltmq.broker.core.pop.Receipt;
import io.basaltmq.common.refusal.Refusal;

/**
 * What we read of RocketMQ's handle, which clients assemble: "start popTime invisibleTime
 * reviveQueue retry broker queue offset".
 */
record ReceiptHandle(long popTime, int reviveQueue) {
  /** Stands for the revive queue in the handles of ordered pops. We have no revive queues. */
  static final int ORDERED = 999;

  static ReceiptHandle parse(String text) {
    int popTimeAt = text.indexOf(' ') + 1;
    int invisibleAt = text.indexOf(' ', popTimeAt) + 1;
    int reviveAt = text.indexOf(' ', invisibleAt) + 1;
    int end = text.indexOf(' ', reviveAt);
    try {
      if (popTimeAt > 0 && invisibleAt > popTimeAt && reviveAt > invisibleAt) {
        return new ReceiptHandle(
            Long.parseLong(text, popTimeAt, invisibleAt - 1, 10),
            Integer.parseInt(text, reviveAt, end < 0 ? text.length() : end, 10));
      }
    } catch (NumberFormatException notNumbers) {
      throw unreadable(text);
    }
    throw unreadable(text);
  }

  Receipt receipt(String group, String topic, int queueId, long offset) {
    return new Receipt(group, topic, queueId, offset, popTime, reviveQueue == ORDERED);
  }

  private static Refusal unreadable(String text) {
    return Refusal.invalid(
        "extraInfo is not a pop handle: \"%s\"", Ascii.truncate(text, 100, "..."));
  }
}
