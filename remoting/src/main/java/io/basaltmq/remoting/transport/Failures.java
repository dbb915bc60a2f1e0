package io.basaltmq.remoting.transport;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.RateLimiter;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.MalformedFrameException;
import io.basaltmq.remoting.protocol.ResponseCode;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what a handler threw into its reply. */
final class Failures {
  private static final Logger log = LoggerFactory.getLogger(Failures.class);

  /** A client may be able to repeat a failure at will, and must not fill the disk by that. */
  private static final RateLimiter LOG_RATE = RateLimiter.create(5);

  private Failures() {}

  static Command toReply(Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException
            ? requireNonNullElse(failure.getCause(), failure)
            : failure;
    if (cause instanceof Refusal refusal) {
      return Command.of(
          ResponseCode.of(refusal.cause()), Strings.nullToEmpty(refusal.getMessage()));
    }
    if (LOG_RATE.tryAcquire()) {
      log.error("A request failed", cause);
    }
    return Command.of(ResponseCode.SYSTEM_ERROR, cause.toString());
  }

  static void logStalled(Object peer) {
    if (LOG_RATE.tryAcquire()) {
      log.warn(
          "Closing the connection with {}: memory is short, and it has stopped sending its request"
              + " or reading its replies",
          peer);
    }
  }

  static void logClosing(Object peer, Throwable cause) {
    if (cause instanceof IOException) {
      log.debug("The connection with {} failed: {}", peer, cause.toString());
    } else if (!LOG_RATE.tryAcquire()) {
      log.debug("Closing the connection with {}", peer, cause);
    } else if (cause instanceof MalformedFrameException) {
      log.warn("Closing the connection with {}: {}", peer, cause.getMessage());
    } else {
      log.error("Closing the connection with {}", peer, cause);
    }
  }
}
