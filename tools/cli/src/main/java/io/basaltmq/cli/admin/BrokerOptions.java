package io.basaltmq.cli.admin;

import io.basaltmq.cli.client.ClientOptions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that addresses brokers rather than a topic. */
final class BrokerOptions {
  @Mixin ClientOptions client = new ClientOptions();

  @Option(
      names = {"-b", "--broker"},
      paramLabel = "NAME",
      description = "Only the broker with this brokerName.")
  @Nullable String name;

  Brokers connect() throws IOException {
    return new Brokers(client.connect(), name);
  }
}
