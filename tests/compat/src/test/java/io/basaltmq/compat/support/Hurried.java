package io.basaltmq.compat.support;

import io.basaltmq.harness.Product;
import io.basaltmq.harness.ServerSpec;
import java.util.Map;

/** Settings under which retries and transaction checks take seconds, not minutes. */
public final class Hurried {
  /** Retries begin at the third level. */
  private static final String LEVELS = "1s 1h 1s 2s";

  public static final int LEVEL_OF_1_S = 1;
  public static final int LEVEL_OF_1_H = 2;
  public static final int LAST_LEVEL_OF_2_S = 4;

  public static final int DELAY_MAX_SECONDS = 86_400;
  public static final int TRANSACTION_TIMEOUT_MILLIS = 1_000;
  public static final int CHECK_INTERVAL_MILLIS = 500;
  public static final int CHECKS_MAX = 8;

  /** Stock rounds a due time down by one step, and fires up to another step before that. */
  public static final int EARLY_MILLIS = Specs.UNDER_TEST == Product.STOCK ? 200 : 0;

  private static final Map<String, ?> FOR_STOCK =
      Map.of(
          "timerPrecisionMs", 100,
          "recallMessageEnable", true,
          // It checks settled transactions too, until their verdicts are written in a batch.
          "transactionOpBatchInterval", 50);

  private Hurried() {}

  public static ServerSpec broker() {
    return of(Specs.broker());
  }

  public static ServerSpec of(ServerSpec broker) {
    ServerSpec spec =
        broker
            .with("messageDelayLevel", LEVELS)
            .with("timerMaxDelaySec", DELAY_MAX_SECONDS)
            .with("transactionTimeOut", TRANSACTION_TIMEOUT_MILLIS)
            .with("transactionCheckInterval", CHECK_INTERVAL_MILLIS)
            .with("transactionCheckMax", CHECKS_MAX);
    // RocketMQ 4.9 has no timers, and writes each verdict at once.
    return spec.product() == Product.STOCK ? spec.with(FOR_STOCK) : spec;
  }
}
