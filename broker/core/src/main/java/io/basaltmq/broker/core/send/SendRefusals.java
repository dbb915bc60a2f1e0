package io.basaltmq.broker.core.send;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.retention.DiskPressure;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.store.file.write.AppendRing;
import io.basaltmq.timer.Delays;
import io.basaltmq.timer.IllegalDelayException;
import java.util.concurrent.CompletionStage;

/** The checks and refusals that every way of sending shares. */
public final class SendRefusals {
  /** More than a pending message's record can grow by when it is delivered. */
  public static final int DELIVERY_BYTES = 384;

  private SendRefusals() {}

  @FormatMethod
  public static Refusal illegal(String format, Object... arguments) {
    return new Refusal(Cause.ILLEGAL_MESSAGE, format, arguments);
  }

  public static Refusal brokerIsReadOnly() {
    return new Refusal(Cause.FORBIDDEN, "brokerPermission forbids sending to this broker");
  }

  public static Refusal systemTopic(String name) {
    return new Refusal(Cause.FORBIDDEN, "sending to the system topic %s is forbidden", name);
  }

  public static void checkBody(int bytes, int bytesMax) {
    if (bytes == 0) {
      throw illegal("the message has no body");
    }
    if (bytes > bytesMax) {
      throw illegal("the body has %d bytes, and maxMessageSize is %d", bytes, bytesMax);
    }
  }

  public static void checkStore(MessageStore store) {
    DiskPressure disk = store.retention().pressure();
    if (disk.refusal() != null) {
      throw refused(disk.describe());
    }
    checkReplicas(store);
  }

  public static void checkReplicas(MessageStore store) {
    String problem = store.replicas().problem();
    if (problem != null) {
      throw refused(problem);
    }
  }

  private static Refusal refused(String problem) {
    return new Refusal(Cause.UNAVAILABLE, "sends are refused: %s", problem);
  }

  /** Completes when the ring has room, or fails with a refusal. */
  public static CompletionStage<?> roomIn(AppendRing ring) {
    return ring.whenRoom()
        .exceptionally(
            timeout -> {
              throw new Refusal(
                  Cause.BUSY,
                  "the broker is busy: its disk has not kept up for osPageCacheBusyTimeOutMills");
            });
  }

  public static void checkFits(AppendBatch batch, int bytesMax) {
    if (batch.openBytes() > bytesMax) {
      throw illegal(
          "stored, the send would take over %d bytes, more than a frame or a segment holds",
          bytesMax);
    }
  }

  /** {@link Delays#apply}, with RocketMQ's codes for what it refuses. */
  @CanIgnoreReturnValue
  public static long applyDelay(Delays delays, Envelope envelope, ByteSink properties) {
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
