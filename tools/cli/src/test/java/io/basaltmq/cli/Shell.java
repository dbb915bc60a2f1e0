package io.basaltmq.cli;

import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs scripts as a user would, with a temporary home. What still runs is killed on close. */
final class Shell implements AutoCloseable {
  record Result(int status, String output) {}

  private final CloseStack opened = new CloseStack();
  private final Scratch home = opened.push(Scratch.create());
  private final Map<String, String> environment = new HashMap<>();
  private int started;

  Shell() {
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("JAVA_OPT", "");
    environment.put("NAMESRV_ADDR", "");
    jvmFlags("");
  }

  Path home() {
    return home.path();
  }

  void export(String name, String value) {
    environment.put(name, value);
  }

  void jvmFlags(String flags) {
    export(
        "JAVA_OPT_EXT",
        String.join(" ", home.jvmFlags()) + " " + QuickServers.JVM_FLAG + " " + flags);
  }

  /** A config file that keeps a server on loopback, with these further lines. */
  String config(int port, String... lines) throws IOException {
    List<String> all = new ArrayList<>();
    all.add("bindAddress=" + Ports.LOOPBACK);
    all.add("listenPort=" + port);
    all.addAll(List.of(lines));
    return Files.write(home().resolve(port + " my.conf"), all).toString();
  }

  /** A bare name is a script in the checkout's {@code bin/}. */
  ChildProcess start(String script, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Checkout.root().resolve("bin").resolve(script).toString());
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(home().toFile());
    builder.environment().putAll(environment);
    return opened.push(ChildProcess.start(builder, home().resolve("output-" + ++started)));
  }

  Result run(String script, String... arguments) {
    ChildProcess process = start(script, arguments);
    return new Result(process.awaitExit(), process.output());
  }

  @Override
  public void close() {
    opened.close();
  }
}
