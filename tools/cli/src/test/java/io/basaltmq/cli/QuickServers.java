package io.basaltmq.cli;

import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;

/** Servers for tests of commands, which start with as little work as they can. */
final class QuickServers {
  /** These JVMs end before the optimising compiler could repay its time. */
  static final String JVM_FLAG = "-XX:TieredStopAtLevel=1";

  static final int SEGMENT_BYTES = 64 << 10;

  private QuickServers() {}

  static Server nameServer() {
    return Server.started(ServerSpec.nameServer(Product.BASALT).withJvmFlags(JVM_FLAG));
  }

  static ServerSpec broker(String name) {
    return ServerSpec.broker(Product.BASALT)
        .withJvmFlags(JVM_FLAG)
        .with("brokerName", name)
        .with("mappedFileSizeCommitLog", SEGMENT_BYTES);
  }
}
