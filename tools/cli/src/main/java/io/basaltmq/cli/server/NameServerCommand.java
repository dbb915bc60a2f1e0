package io.basaltmq.cli.server;

import io.basaltmq.cli.text.Terminal;
import io.basaltmq.common.config.Config;
import io.basaltmq.namesrv.NameServer;
import io.basaltmq.namesrv.NameServerKeys;
import io.basaltmq.remoting.protocol.HeaderCodec;
import java.time.InstantSource;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bin/mqnamesrv}. */
@Command(name = "mqnamesrv", description = "Runs a name server until it is stopped.")
public final class NameServerCommand implements Runnable {
  private final Terminal terminal;

  @Mixin LaunchOptions options = new LaunchOptions();

  @Option(
      names = {"-n", "--namesrvAddr"},
      paramLabel = "ADDRESSES",
      description = "Accepted and without effect, as in RocketMQ. The port is listenPort.")
  String ignoredAddresses = "";

  public NameServerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Config config = options.load(NameServerKeys.SCHEMA, List.of(), List.of(), terminal);
    if (options.onlyPrint()) {
      options.print(config, terminal);
      return;
    }
    var process = new Foreground(ServerKind.NAMESRV, terminal);
    process.serve(
        options.warnings(),
        () -> NameServer.start(config, InstantSource.system(), process::fail),
        server -> List.of(bootLine(config, server)));
  }

  /** RocketMQ's, to the letter: users' scripts wait for it. */
  static String bootLine(Config config, NameServer server) {
    return "The Name Server boot success. serializeType=%s, address %s:%d"
        .formatted(
            HeaderCodec.configured(), config.get(NameServerKeys.BIND_ADDRESS), server.port());
  }
}
