package io.basaltmq.namesrv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.basaltmq.common.config.Setting;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.namesrv.protocol.DataVersion;
import io.basaltmq.namesrv.protocol.RegisterBrokerBody;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.EventLoops;
import io.basaltmq.remoting.transport.RemotingClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A name server on loopback with a clock that the test moves, and peers that speak to it. */
abstract class Fixture {
  @TempDir Path directory;

  private final CloseStack opened = new CloseStack();
  private final AtomicLong nowMillis = new AtomicLong(1_000_000);
  private EventLoops loops;
  private NameServer server;
  private RemotingClient client;

  record TopicList(List<String> topicList) {}

  /** Starts a server, in place of the last one, with these {@code name=value} settings. */
  void start(String... lines) {
    opened.close();
    List<Setting> settings = new ArrayList<>();
    Stream.concat(
            Stream.of(
                "bindAddress=127.0.0.1",
                "listenPort=0",
                "scanNotActiveBrokerInterval=5",
                "kvConfigPath=" + kvFile()),
            Stream.of(lines))
        .map(line -> line.split("=", 2))
        .forEach(parts -> settings.add(new Setting(parts[0], parts[1], "test")));
    server =
        opened.push(
            NameServer.start(
                NameServerKeys.SCHEMA.resolve(settings),
                () -> Instant.ofEpochMilli(nowMillis.get()),
                Throwable::printStackTrace));
    loops = opened.push(new EventLoops("test", 1));
    client = connect();
  }

  @AfterEach
  void stop() {
    opened.close();
  }

  int port() {
    return server.port();
  }

  Path kvFile() {
    return directory.resolve("namesrv/kvConfig.json");
  }

  void advance(Duration time) {
    nowMillis.addAndGet(time.toMillis());
  }

  private RemotingClient connect() {
    return opened.push(
        new RemotingClient(
            loops, HeaderCodec.JSON, HostAndPort.fromParts("127.0.0.1", server.port())));
  }

  private static Command call(RemotingClient from, Command request) {
    try {
      return from.call(request, Duration.ofSeconds(30));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Command call(Command request) {
    return call(client, request);
  }

  Command ask(int code, String... namesAndValues) {
    Map<String, String> fields = new HashMap<>();
    for (int at = 0; at < namesAndValues.length; at += 2) {
      fields.put(namesAndValues[at], namesAndValues[at + 1]);
    }
    return call(Command.of(code).withHeader(fields));
  }

  TopicRoute route(String topic) {
    return ok(ask(RequestCode.TOPIC_ROUTE, "topic", topic)).jsonBody(TopicRoute.class);
  }

  Map<Long, String> addresses(String topic) {
    return route(topic).brokerDatas().get(0).brokerAddrs();
  }

  int permission(String topic) {
    return route(topic).queueDatas().get(0).perm();
  }

  List<String> topics(int code, String... namesAndValues) {
    return ok(ask(code, namesAndValues)).jsonBody(TopicList.class).topicList();
  }

  List<String> allTopics() {
    return topics(RequestCode.ALL_TOPICS);
  }

  static Command ok(Command reply) {
    assertThat(reply.code()).as(reply.remark()).isEqualTo(ResponseCode.SUCCESS);
    return reply;
  }

  static String text(Command reply) {
    return new String(ok(reply).body(), UTF_8);
  }

  static TopicConfig topic(String name) {
    return TopicConfig.of(name, 4, Permission.READ_WRITE);
  }

  /** A broker's side of the conversation, on a connection of its own. */
  final class Peer {
    private final RemotingClient connection = connect();
    private final Map<String, String> header = new HashMap<>();
    DataVersion version = new DataVersion(1, 0L, 7);

    Peer(String name, long id, String address) {
      header.putAll(Map.of("clusterName", "c1", "brokerName", name, "brokerAddr", address));
      header.putAll(Map.of("brokerId", Long.toString(id), "haServerAddr", "ha-" + address));
    }

    Peer with(String field, Object value) {
      header.put(field, value.toString());
      return this;
    }

    Peer atVersion(long counter, long stateVersion) {
      version = new DataVersion(counter, stateVersion, 7);
      return this;
    }

    /** Registers with the topics T and U. */
    Peer joined() {
      ok(register(topic("T"), topic("U")));
      return this;
    }

    Command register(TopicConfig... topics) {
      var table = Stream.of(topics).collect(Collectors.toMap(TopicConfig::topicName, t -> t));
      return send(
          Command.of(RequestCode.REGISTER_BROKER)
              .withJsonBody(
                  new RegisterBrokerBody(
                      List.of(), new RegisterBrokerBody.Topics(version, table, Map.of()))));
    }

    Command register(byte[] body) {
      return send(Command.of(RequestCode.REGISTER_BROKER).withBody(body));
    }

    Command send(Command request) {
      return call(connection, request.withHeader(header));
    }

    void disconnect() {
      connection.close();
    }
  }
}
