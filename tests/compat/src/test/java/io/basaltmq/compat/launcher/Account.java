package io.basaltmq.compat.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A user with a home of their own, who runs the scripts in {@code bin/}. */
final class Account {
  private final Rig rig;
  private final Scratch home;
  private final Map<String, String> environment = new HashMap<>();
  final int port = Ports.reserve();

  Account(Rig rig) {
    this.rig = rig;
    this.home = rig.own(Scratch.create());
  }

  Path home() {
    return home.path();
  }

  Account export(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Saves the text as {@code broker.conf}, followed by lines that keep a broker on loopback. */
  String brokerConf(String text) throws IOException {
    String loopback =
        """
        listenPort=%d
        bindAddress=127.0.0.1
        brokerIP1=127.0.0.1
        brokerIP2=127.0.0.1
        mappedFileSizeCommitLog=16777216
        """
            .formatted(port);
    return Files.writeString(home().resolve("broker.conf"), text + loopback).toString();
  }

  ChildProcess start(String script, String... arguments) {
    List<String> flags = new ArrayList<>(home.jvmFlags());
    flags.addAll(Specs.QUICK_START);
    ProcessBuilder builder = Product.script(script, flags).directory(home().toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().putAll(environment);
    return rig.own(ChildProcess.start(builder, home().resolve(Names.unique("output"))));
  }

  /** The output of a script that must end well. */
  String succeed(String script, String... arguments) {
    ChildProcess process = start(script, arguments);
    assertThat(process.awaitExit()).as(process::output).isZero();
    return process.output();
  }

  /** The output of a script that must give up, with a message and no stack trace. */
  String fail(String script, String... arguments) {
    ChildProcess process = start(script, arguments);
    assertThat(process.awaitExit()).as(process::output).isNotZero();
    assertThat(process.output()).doesNotContain(Server.READY, "\tat ");
    return process.output();
  }
}
