package io.basaltmq.compat.support;

import io.basaltmq.harness.Product;
import io.basaltmq.harness.ServerSpec;
import java.util.List;
import java.util.Map;

/** Servers that start quickly and stay small. */
public final class Specs {
  public static final Product UNDER_TEST =
      Product.valueOf(System.getProperty("compat.product", "BASALT"));

  public static final List<String> QUICK_START =
      List.of(
          "-Xms64m", "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");

  public static final int SMALL_SEGMENT_BYTES = 1 << 20;

  /** Whether our brokers keep queues, timers and transactions in files, unless a test chooses. */
  public static final boolean ON_FILE_ENGINES = Boolean.getBoolean("compat.fileEngines");

  /** The settings that choose this run's engines for our brokers. */
  public static final Map<String, ?> ENGINES =
      ON_FILE_ENGINES
          ? Map.of("storeType", "default", "timerRocksDBEnable", false, "transRocksDBEnable", false)
          : Map.of();

  private static final Map<String, ?> FOR_STOCK =
      Map.of(
          // On a loaded machine it would refuse sends that waited 200 ms.
          "brokerFastFailureEnable", false,
          "osPageCacheBusyTimeOutMills", 30_000,
          // Its index files are 420 MB otherwise.
          "maxHashSlotNum", 10_000,
          "maxIndexNum", 100_000);

  private Specs() {}

  public static ServerSpec nameServer(Product product) {
    return quick(ServerSpec.nameServer(product));
  }

  public static ServerSpec controller() {
    return quick(ServerSpec.controller(Product.BASALT));
  }

  /** A broker with a name of its own, so that it can share a name server with any other. */
  public static ServerSpec broker(Product product) {
    ServerSpec spec =
        quick(ServerSpec.broker(product))
            .with("brokerName", Names.unique("broker"))
            .with("mappedFileSizeCommitLog", 16 << 20);
    return spec.with(product == Product.BASALT ? ENGINES : FOR_STOCK);
  }

  public static ServerSpec broker() {
    return broker(UNDER_TEST);
  }

  /** A broker whose log soon spans several segments. */
  public static ServerSpec smallSegments(Product product) {
    return broker(product)
        .with("mappedFileSizeCommitLog", SMALL_SEGMENT_BYTES)
        .with("maxMessageSize", 128 << 10);
  }

  public static ServerSpec smallSegments() {
    return smallSegments(UNDER_TEST);
  }

  private static ServerSpec quick(ServerSpec spec) {
    return spec.withJvmFlags(QUICK_START.toArray(String[]::new));
  }
}
