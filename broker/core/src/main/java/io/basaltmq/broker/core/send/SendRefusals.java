package io.basaltmq.broker.core.send;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.timer.Delays;
import io.basaltmq.timer.IllegalDelayException;

/** The checks and refusals that every way of sending shares. */
final class SendRefusals {
  private SendRefusals() {}

  @FormatMethod
  static Refusal illegal(String format, Object... arguments) {
    return new Refusal(Cause.ILLEGAL_MESSAGE, format, arguments);
  }

  static void checkBrokerIsWritable(SendSettings settings) {
    if (!Permission.allows(settings.brokerPermission().get(), Permission.WRITE)) {
      throw new Refusal(Cause.FORBIDDEN, "brokerPermission forbids sending to this broker");
    }
  }

  /** {@link Delays#apply}, which throws a refusal. */
  @CanIgnoreReturnValue
  static long applyDelay(Delays delays, Envelope envelope, ByteSink properties) {
    try {
      return delays.apply(envelope, properties);
    } catch (IllegalDelayException e) {
      throw refusal(e);
    }
  }

  @CanIgnoreReturnValue
  static boolean checkDelay(Delays delays, ByteSink properties) {
    try {
      return delays.check(properties);
    } catch (IllegalDelayException e) {
      throw refusal(e);
    }
  }

  private static Refusal refusal(IllegalDelayException cause) {
    return new Refusal(
        cause.timersForbidden() ? Cause.FAILED : Cause.ILLEGAL_MESSAGE,
        "%s",
        String.valueOf(cause.getMessage()));
  }
}
