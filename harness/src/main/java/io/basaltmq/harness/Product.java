package io.basaltmq.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whose servers to run. */
public enum Product {
  /** This checkout, through its {@code bin/} scripts. */
  BASALT,
  /** Apache RocketMQ, from the jars that Maven resolved. */
  STOCK;

  private static final List<String> PACKAGES_STOCK_REFLECTS_ON =
      List.of("java.nio", "sun.nio.ch", "jdk.internal.ref", "jdk.internal.misc");

  /** Without it, stock's logging prints hundreds of lines about its own set-up. */
  private static final String SILENT_STATUS_LISTENER =
      "org.apache.rocketmq.logging.ch.qos.logback.core.status.NopStatusListener";

  /** The command that starts a server, before its arguments. */
  public ProcessBuilder launcher(Role role, List<String> jvmFlags) {
    return switch (this) {
      case BASALT -> script(role.script(), jvmFlags);
      case STOCK -> stockJvm(role, jvmFlags);
    };
  }

  /** One of our {@code bin/} scripts, on this JVM's Java. No flag may hold a space. */
  public static ProcessBuilder script(String name, List<String> jvmFlags) {
    ProcessBuilder builder = isolated(List.of(Checkout.script(name).toString()));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPT_EXT", String.join(" ", jvmFlags));
    return builder;
  }

  private static ProcessBuilder stockJvm(Role role, List<String> jvmFlags) {
    Path home = Checkout.stockHome();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    for (String name : PACKAGES_STOCK_REFLECTS_ON) {
      command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED");
    }
    command.add("-Drmq.logback.configurationFile=" + role.stockLogConfig());
    command.add("-Dlogback.statusListenerClass=" + SILENT_STATUS_LISTENER);
    command.addAll(jvmFlags);
    command.addAll(List.of("-cp", home.resolve("lib") + "/*", role.stockMainClass()));
    ProcessBuilder builder = isolated(command);
    builder.environment().put("ROCKETMQ_HOME", home.toString());
    return builder;
  }

  /** A developer's own name server must never learn of a server that was started here. */
  private static ProcessBuilder isolated(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
    builder.environment().remove("NAMESRV_ADDR");
    return builder;
  }
}
