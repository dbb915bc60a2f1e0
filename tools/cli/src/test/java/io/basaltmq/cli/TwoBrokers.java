package io.basaltmq.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.cli.Shell.Result;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import io.basaltmq.remoting.protocol.RequestCode;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;

/** A name server with broker-a and broker-b, and {@code basalt} run in this JVM to save time. */
final class TwoBrokers implements AutoCloseable {
  private final CloseStack opened = new CloseStack();
  private final Server nameServer = opened.push(QuickServers.nameServer());
  final Server a = broker("broker-a");
  final Server b = broker("broker-b");

  Result basalt(String... arguments) {
    return InProcess.against(nameServer, (Object[]) arguments);
  }

  /** The one line that a command which succeeds prints with {@code --json}. */
  JsonNode json(String... arguments) {
    return Iterables.getOnlyElement(
        InProcess.json(
            0,
            Stream.concat(Stream.of(arguments), Stream.of("-n", nameServer.address())).toArray()));
  }

  /** Runs while the name server lists a third broker, on whose port nothing listens. */
  Result withDeadBroker(String name, String... arguments) throws IOException {
    String address = Ports.address(Ports.reserve());
    Map<String, Object> header =
        Map.of(
            "brokerName",
            name,
            "brokerAddr",
            address,
            "haServerAddr",
            address,
            "clusterName",
            "DefaultCluster",
            "brokerId",
            0,
            "compressed",
            false);
    try (var client = new RawClient(nameServer)) {
      client.ok(RequestCode.REGISTER_BROKER, header);
      Result result = basalt(arguments);
      client.ok(RequestCode.UNREGISTER_BROKER, header);
      return result;
    }
  }

  private Server broker(String name) {
    ServerSpec spec = QuickServers.broker(name).with("mappedFileSizeCommitLog", 16 << 20);
    return opened.push(Server.started(spec, nameServer));
  }

  /** Sends past the routes, to choose the broker, and returns the message's log offset. */
  @CanIgnoreReturnValue
  static long send(Server broker, String topic, int sysFlag, String properties) throws IOException {
    try (var client = new RawClient(broker)) {
      return client.send(topic, sysFlag, properties, "x");
    }
  }

  @Override
  public void close() {
    opened.close();
  }
}
