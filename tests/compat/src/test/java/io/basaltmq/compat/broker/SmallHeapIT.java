package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Programs;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Takes one broker with a 256 MB heap and default limits to each limit in turn, and keeps it there.
 */
@OursOnly("Stock has no such limits, and would run out of memory.")
@Tag("slow")
@Isolated("It takes most of this JVM's file descriptors.")
class SmallHeapIT {
  private static final Duration QUICK = Duration.ofSeconds(3);
  private static final String GROUP = "wire-consumer";

  @RegisterExtension final Rig rig = new Rig();

  private Server server;
  private BrokerApi bystander;
  private MessageQueue queue;

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void pastEachLimitTheRefusalNamesItAndOthersAreServed() {
    Server names = rig.start(Specs.nameServer(Product.BASALT));
    server =
        rig.start(
            Specs.broker()
                .with("enablePropertyFilter", true)
                .withJvmFlags("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"),
            names);
    bystander = rig.broker(server);
    queue = bystander.createQueue();
    assertOthersAreServed();

    passTheSizesOfOneRequest();
    passTheQueues();
    List<String> topics = passTheTopics();
    List<String> groups = passTheGroups();
    passTheOffsets(topics, groups);
    passTheSubscriptions(groups);
    passTheHeldPulls(topics.get(0));
    passTheConnections();
    rig.nameServer(names).awaitRoute(Iterables.getLast(topics));

    server.change(
        spec ->
            spec.with("basaltMaxTopics", 10)
                .with("basaltMaxGroups", 10)
                .with("basaltMaxQueues", 10)
                .with("basaltMaxConsumerOffsets", 10));
    server.restart();
    bystander = rig.broker(server);
    assertRefused(Requests.createTopic("late", 1), "the limit is 10 topics");
    assertThat(bystander.committed(groups.get(0), Rig.queue(topics.get(0), 0))).hasValue(0);
  }

  private void passTheSizesOfOneRequest() {
    Wire wire = rig.connect(server);
    wire.write(Ints.toByteArray(16 << 20));
    assertThat(wire.readUnlessClosed()).as("a frame's reply").isEmpty();

    assertRefused(Requests.send(queue, "x".repeat(15 << 20)), "maxMessageSize");
    assertRefused(
        Requests.send(queue, "x", Map.of("large", "x".repeat(200_000))), "the limit is 31000");
    assertRefused(sql("a = 1" + " OR a = 1".repeat(20_000)), "longer than 65536 characters");
    assertRefused(sql("(".repeat(30_000) + "a" + ")".repeat(30_000)), "nested more than 100 deep");
  }

  private Request sql(String expression) {
    return Requests.pull(queue, 0).with("expressionType", "SQL92").with("subscription", expression);
  }

  private void passTheQueues() {
    int wide = acceptedOf(i -> Requests.createTopic("wide-" + i, 65_536), 1, "basaltMaxQueues");
    assertThat(wide).isEqualTo(7);
    for (int i = 0; i < wide; i++) {
      bystander
          .call(Request.of(RequestCode.DELETE_TOPIC_IN_BROKER).with("topic", "wide-" + i))
          .ok();
    }
  }

  /** Each topic gets a message in each of its queues. */
  private List<String> passTheTopics() {
    int count =
        acceptedOf(
                i ->
                    Requests.send(Rig.queue("full-" + i / 8, i % 8), "x")
                        .with("defaultTopicQueueNums", 8),
                1000,
                "basaltMaxTopics")
            / 8;
    assertThat(count).as("a quarter of 125,000, for a quarter of 1 GB").isGreaterThan(31_250);
    assertRefused(Requests.createTopic("another", 1), "basaltMaxTopics");
    bystander.call(Requests.createTopic("full-0", 8)).ok();

    // A group that exists still gets its retry topic.
    bystander.call(new Heartbeat("bystander", GROUP, queue.getTopic()).full()).ok();
    bystander.call(Request.of(RequestCode.GET_TOPIC_CONFIG).with("topic", "%RETRY%" + GROUP)).ok();
    return numbered("full", count);
  }

  private List<String> passTheGroups() {
    int count =
        acceptedOf(
            i -> Request.of(RequestCode.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", "group-" + i),
            1,
            "basaltMaxGroups");
    assertThat(count).isGreaterThan(30_000);
    assertRefused(
        Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
            .body("{\"groupName\":\"another\"}"),
        "basaltMaxGroups");
    assertRefused(Requests.pull(queue, 0).with("consumerGroup", "another"), "basaltMaxGroups");

    assertRefused(Heartbeat.ofGroups(List.of("another", "group-0")), "basaltMaxGroups");
    assertThat(bystander.members("group-0")).as("the client's other group").containsExactly("many");
    return numbered("group", count);
  }

  /** Each pair reads all of its queues. */
  private void passTheOffsets(List<String> topics, List<String> groups) {
    int count =
        acceptedOf(
            i ->
                Requests.pull(Rig.queue(topics.get(i / 8), i % 8), 0)
                    .with("consumerGroup", groups.get(i / 8 % groups.size()))
                    .with("sysFlag", Requests.PULL_CARRIES_SUBSCRIPTION | Requests.PULL_COMMITS),
            1000,
            "basaltMaxConsumerOffsets");
    assertThat(count).isGreaterThan(250_000);
  }

  private void passTheSubscriptions(List<String> groups) {
    List<?> subscriptions =
        numbered("full", 5000).stream()
            .map(topic -> Map.of("topic", topic, "subString", "a || b"))
            .toList();
    IntFunction<Request> beat =
        i ->
            Request.of(RequestCode.HEART_BEAT)
                .body(
                    JSON.toJSONString(
                        Map.of(
                            "clientID",
                            "greedy",
                            "consumerDataSet",
                            List.of(
                                Map.of(
                                    "groupName",
                                    groups.get(i),
                                    "subscriptionDataSet",
                                    subscriptions)))));
    assertThat(acceptedOf(beat, 1, "basaltMaxClientMegabytes")).isGreaterThan(5);

    rig.broker(server).call(new Heartbeat("modest", GROUP, queue.getTopic()).full()).ok();
    assertThat(bystander.members(GROUP)).contains("modest");
  }

  private void passTheHeldPulls(String topic) {
    Request poll =
        Requests.longPoll(Rig.queue(topic, 0), 1)
            .with("consumerGroup", "group-0")
            .with("suspendTimeoutMillis", 120_000);
    for (int connection = 0; connection < 4; connection++) {
      Wire wire = rig.connect(server);
      Frame refusal = null;
      while (refusal == null) {
        IntStream.range(0, 1000).forEach(i -> wire.send(poll));
        int last = wire.send(poll);
        wire.call(Requests.committed(GROUP, queue));
        refusal = wire.hasReplyTo(last) ? wire.replyTo(last) : null;
      }
      assertThat(refusal.expect(ResponseCode.SYSTEM_BUSY).remark()).contains("pulls waiting");
    }
    assertOthersAreServed();
  }

  private void passTheConnections() {
    List<Wire> open = new ArrayList<>();
    Frame refusal = connectUntilRefused(open);
    assertThat(refusal.remark())
        .contains("no room for another connection")
        .containsAnyOf("basaltMaxConnections", "ulimit -n");
    assertOthersAreServed();

    open.forEach(Wire::close);
    eventually(() -> rig.connect(server).call(Requests.committed(GROUP, queue)).ok());
    System.out.printf("%d connections, then: %s%n", open.size() - 1, refusal.remark());
  }

  @Test
  void connectionsLeaveTheStoreItsFileDescriptors() {
    Path prlimit = Programs.require("prlimit");
    server = rig.start(Specs.smallSegments());
    try (var lowering =
        ChildProcess.start(
            new ProcessBuilder(prlimit.toString(), "--nofile=600", "--pid=" + server.pid()),
            server.home().resolve("prlimit.out"))) {
      assertThat(lowering.awaitExit()).isZero();
    }
    bystander = rig.broker(server);
    queue = bystander.createQueue();

    List<Wire> open = new ArrayList<>();
    assertThat(connectUntilRefused(open).remark())
        .contains("the limit is 300 connections, of 600 file descriptors (ulimit -n)");
    assertThat(Iterables.getLast(open).readUnlessClosed()).isEmpty();
    List<Wire> silent = Stream.generate(() -> rig.connect(server)).limit(1000).toList();

    // Each ten need a new segment.
    bystander.sendAll(queue, numbered("large", 50, 100_000));
    assertThat(bystander.read(queue)).hasSize(50);
    silent.forEach(wire -> assertThat(wire.readUnlessClosed()).isEmpty());
  }

  private Frame connectUntilRefused(List<Wire> open) {
    while (true) {
      Wire wire = rig.connect(server);
      open.add(wire);
      Frame reply = wire.call(Request.of(RequestCode.GET_MAX_OFFSET).on(queue));
      if (reply.code() != ResponseCode.SUCCESS) {
        return reply;
      }
    }
  }

  /**
   * Sends numbered requests, so many at a time, until one is refused. Returns how many were not.
   */
  private int acceptedOf(IntFunction<Request> request, int atATime, String key) {
    Wire wire = rig.connect(server);
    for (int accepted = 0; ; ) {
      int[] opaques =
          IntStream.range(accepted, accepted + atATime)
              .map(i -> wire.send(request.apply(i)))
              .toArray();
      for (int opaque : opaques) {
        Frame reply = wire.replyTo(opaque);
        if (reply.code() != ResponseCode.SUCCESS) {
          assertThat(reply.remark()).contains("the limit is", key);
          assertRefused(wire, request.apply(accepted), key);
          System.out.printf("%d requests, then: %s%n", accepted, reply.remark());
          return accepted;
        }
        accepted++;
      }
    }
  }

  private void assertRefused(Request request, String cause) {
    assertRefused(rig.connect(server), request, cause);
  }

  private void assertRefused(Wire wire, Request request, String cause) {
    long start = System.nanoTime();
    Frame reply = wire.call(request);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(QUICK);
    assertThat(reply.code()).isNotEqualTo(ResponseCode.SUCCESS);
    assertThat(reply.remark()).contains(cause);
    assertOthersAreServed();
  }

  private void assertOthersAreServed() {
    long offset = bystander.send(queue, "still served");
    assertThat(bodies(bystander.call(Requests.pull(queue, offset)).ok().messages()))
        .containsExactly("still served");
    bystander.call(Requests.commit(GROUP, queue, offset)).ok();
  }
}
