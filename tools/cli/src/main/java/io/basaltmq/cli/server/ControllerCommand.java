package io.basaltmq.cli.server;

import io.basaltmq.cli.text.Terminal;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.config.ConfigEditor;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.controller.Controller;
import io.basaltmq.controller.ControllerKeys;
import io.basaltmq.remoting.protocol.HeaderCodec;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code bin/mqcontroller}. */
@Command(name = "mqcontroller", description = "Runs a failover controller until it is stopped.")
public final class ControllerCommand implements Runnable {
  private final Terminal terminal;

  @Mixin LaunchOptions options = new LaunchOptions();

  public ControllerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Config config = options.load(ControllerKeys.SCHEMA, List.of(), List.of(), terminal);
    if (options.onlyPrint()) {
      options.print(config, terminal);
      return;
    }
    var process = new Foreground(ServerKind.CONTROLLER, terminal);
    // RocketMQ's line, to the letter: users' scripts wait for it.
    String bootLine =
        "The Controller Server boot success. serializeType=" + HeaderCodec.configured();
    process.serve(
        options.warnings(),
        () ->
            Controller.start(
                config, editorOf(config), config.get(ControllerKeys.BIND_ADDRESS), process::fail),
        controller -> List.of(bootLine));
  }

  private static ConfigEditor editorOf(Config config) {
    try {
      return ConfigEditor.open(config);
    } catch (IOException e) {
      throw new StartupException("The kept updates of the config cannot be rewritten: " + e, e);
    }
  }
}
