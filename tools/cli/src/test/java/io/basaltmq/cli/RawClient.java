package io.basaltmq.cli;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.broker.core.admin.BrokerStatus;
import io.basaltmq.broker.core.admin.TimerAdmin;
import io.basaltmq.broker.core.admin.TransactionAdmin;
import io.basaltmq.common.message.SysFlag;
import io.basaltmq.harness.Server;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.EventLoops;
import io.basaltmq.remoting.transport.RemotingClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;

/** One connection to one server, past the routes. Every topic that it creates has one queue. */
final class RawClient implements AutoCloseable {
  private final EventLoops loops = new EventLoops("test", 1);
  private final RemotingClient client;

  RawClient(Server server) {
    client =
        new RemotingClient(
            loops, HeaderCodec.configured(), HostAndPort.fromString(server.address()));
  }

  Command ask(Command request) {
    try {
      return client.call(request, Duration.ofSeconds(60));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Command ask(int code, Object header) {
    return ask(Command.of(code).withHeader(header));
  }

  @CanIgnoreReturnValue
  Command ok(int code, Object header) {
    return ok(Command.of(code).withHeader(header));
  }

  private Command ok(Command request) {
    Command reply = ask(request);
    assertThat(reply.code()).as(reply.remark()).isZero();
    return reply;
  }

  /** Returns the record's log offset, as the other ways of sending do. */
  @CanIgnoreReturnValue
  long send(String topic, int sysFlag, String properties, String body) {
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
    Command reply =
        ok(Command.of(RequestCode.SEND).withHeader(header).withBody(body.getBytes(UTF_8)));
    return Long.parseLong(reply.fields().getOrDefault("msgId", "").substring(16), 16);
  }

  @CanIgnoreReturnValue
  long send(String topic, String body) {
    return send(topic, 0, "", body);
  }

  @CanIgnoreReturnValue
  long sendLater(String topic, Duration delay, String body) {
    return send(topic, 0, "TIMER_DELAY_MS\1" + delay.toMillis(), body);
  }

  /** Returns the timer's id. */
  String cancelOnlyTimerOf(String topic) {
    Command listed = ok(RequestCode.LIST_TIMERS, new TimerAdmin.Query(topic, null, null, 10, null));
    String id = getOnlyElement(listed.jsonBody(TimerAdmin.Listing.class).timers()).id();
    ok(RequestCode.CANCEL_TIMER, new TimerAdmin.OfTimer(id));
    return id;
  }

  @CanIgnoreReturnValue
  long openTransaction(String topic, String body) {
    return send(topic, SysFlag.UNCOMMITTED, "TRAN_MSG\1true\2PGROUP\1checkout", body);
  }

  void commitTransaction(long id) {
    ok(RequestCode.COMMIT_TRANSACTION, new TransactionAdmin.OfTransaction(id));
  }

  /** Makes a dead letter of the message at this log offset. */
  void giveUp(String group, long logOffset) {
    ok(RequestCode.SEND_BACK, Map.of("group", group, "offset", logOffset, "delayLevel", -1));
  }

  void createGroup(String group, int retryQueues) {
    ok(
        Command.of(RequestCode.PUT_GROUP)
            .withJsonBody(Map.of("groupName", group, "retryQueueNums", retryQueues)));
  }

  void commitOffset(String group, String topic, long offset) {
    ok(
        RequestCode.UPDATE_CONSUMER_OFFSET,
        Map.of("consumerGroup", group, "topic", topic, "queueId", 0, "commitOffset", offset));
  }

  long committedOffset(String group, String topic) {
    return offsetIn(
        ok(
            RequestCode.QUERY_CONSUMER_OFFSET,
            Map.of("consumerGroup", group, "topic", topic, "queueId", 0)));
  }

  long maxOffset(String topic) {
    return offsetIn(ok(RequestCode.MAX_OFFSET, Map.of("topic", topic, "queueId", 0)));
  }

  BrokerStatus status() {
    return ok(Command.of(RequestCode.BROKER_STATUS)).jsonBody(BrokerStatus.class);
  }

  private static long offsetIn(Command reply) {
    return Long.parseLong(reply.fields().get("offset"));
  }

  @Override
  public void close() {
    loops.close();
  }
}
