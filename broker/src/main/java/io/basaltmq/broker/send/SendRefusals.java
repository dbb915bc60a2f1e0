package io.basaltmq.broker.send;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.remoting.protocol.Refusal;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.retention.DiskPressure;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.store.file.write.AppendRing;
import io.basaltmq.timer.Delays;
import io.basaltmq.timer.IllegalDelayException;
import java.util.concurrent.CompletionStage;

/** The checks and refusals that every way of sending shares. */
final class SendRefusals {
  /** More than a pending message's record can grow by when it is delivered. */
  static final int DELIVERY_BYTES = 384;

  private SendRefusals() {}

  @FormatMethod
  static Refusal illegal(String format, Object... arguments) {
    return new Refusal(ResponseCode.MESSAGE_ILLEGAL, format, arguments);
  }

  static Refusal brokerIsReadOnly() {
    return new Refusal(
        ResponseCode.NO_PERMISSION, "brokerPermission forbids sending to this broker");
  }

  static Refusal systemTopic(String name) {
    return new Refusal(
        ResponseCode.NO_PERMISSION, "sending to the system topic %s is forbidden", name);
  }

  static void checkBody(int bytes, int bytesMax) {
    if (bytes == 0) {
      throw illegal("the message has no body");
    }
    if (bytes > bytesMax) {
      throw illegal("the body has %d bytes, and maxMessageSize is %d", bytes, bytesMax);
    }
  }

  static void checkStore(MessageStore store) {
    DiskPressure disk = store.retention().pressure();
    if (disk.refusal() != null) {
      throw refused(disk.describe());
    }
    checkReplicas(store);
  }

  static void checkReplicas(MessageStore store) {
    String problem = store.replicas().problem();
    if (problem != null) {
      throw refused(problem);
    }
  }

  private static Refusal refused(String problem) {
    return new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, "sends are refused: %s", problem);
  }

  /** Completes when the ring has room, or fails with a refusal. */
  static CompletionStage<?> roomIn(AppendRing ring) {
    return ring.whenRoom()
        .exceptionally(
            timeout -> {
              throw new Refusal(
                  ResponseCode.SYSTEM_BUSY,
                  "the broker is busy: its disk has not kept up for osPageCacheBusyTimeOutMills");
            });
  }

  static void checkFits(AppendBatch batch, int bytesMax) {
    if (batch.openBytes() > bytesMax) {
      throw illegal(
          "stored, the send would take over %d bytes, more than a frame or a segment holds",
          bytesMax);
    }
  }

  /** {@link Delays#apply}, with RocketMQ's codes for what it refuses. */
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
    int code = cause.timersForbidden() ? ResponseCode.SYSTEM_ERROR : ResponseCode.MESSAGE_ILLEGAL;
    return new Refusal(code, "%s", String.valueOf(cause.getMessage()));
  }
}
