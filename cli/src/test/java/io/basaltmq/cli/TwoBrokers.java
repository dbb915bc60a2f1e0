package io.basaltmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.cli.Shell.Result;
import io.basaltmq.cli.server.Terminal;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.EventLoops;
import io.basaltmq.remoting.transport.RemotingClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A name server with broker-a and broker-b, and {@code basalt} run in this JVM to save time. */
final class TwoBrokers implements AutoCloseable {
  private final CloseStack opened = new CloseStack();
  private final Server nameServer =
      opened.push(Server.started(ServerSpec.nameServer(Product.BASALT)));
  final Server a = broker("broker-a");
  final Server b = broker("broker-b");

  Result basalt(String... arguments) {
    List<String> all = new ArrayList<>(List.of("basalt"));
    all.addAll(List.of(arguments));
    all.addAll(List.of("-n", nameServer.address()));
    var output = new StringWriter();
    var writer = new PrintWriter(output, true);
    int status = Main.run(new Terminal(writer, writer), all.toArray(String[]::new));
    return new Result(status, output.toString());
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
    try (var loops = new EventLoops("test", 1);
        RemotingClient client = client(loops, nameServer)) {
      call(client, Command.of(RequestCode.REGISTER_BROKER).withHeader(header));
      Result result = basalt(arguments);
      call(client, Command.of(RequestCode.UNREGISTER_BROKER).withHeader(header));
      return result;
    }
  }

  private Server broker(String name) {
    ServerSpec spec =
        ServerSpec.broker(Product.BASALT)
            .with("brokerName", name)
            .with("mappedFileSizeCommitLog", 16 << 20);
    return opened.push(Server.started(spec, nameServer));
  }

  /** Sends past the routes, to choose the broker, and returns the message's log offset. */
  @CanIgnoreReturnValue
  static long send(Server broker, String topic, int sysFlag, String properties) throws IOException {
    Map<String, Object> header =
        Map.of(
            "producerGroup",
            "checkout",
            "topic",
            topic,
            "defaultTopic",
            "TBW102",
            "defaultTopicQueueNums",
            1,
            "queueId",
            0,
            "sysFlag",
            sysFlag,
            "bornTimestamp",
            0,
            "flag",
            0,
            "properties",
            properties);
    try (var loops = new EventLoops("test", 1);
        RemotingClient client = client(loops, broker)) {
      Command reply =
          call(client, Command.of(RequestCode.SEND).withHeader(header).withBody(new byte[] {'x'}));
      return Long.parseLong(reply.fields().getOrDefault("msgId", "").substring(16), 16);
    }
  }

  private static RemotingClient client(EventLoops loops, Server server) {
    return new RemotingClient(
        loops, HeaderCodec.configured(), HostAndPort.fromString(server.address()));
  }

  @CanIgnoreReturnValue
  private static Command call(RemotingClient client, Command request) throws IOException {
    Command reply = client.call(request, Duration.ofSeconds(10));
    assertThat(reply.code()).as(reply.remark()).isZero();
    return reply;
  }

  @Override
  public void close() {
    opened.close();
  }
}
