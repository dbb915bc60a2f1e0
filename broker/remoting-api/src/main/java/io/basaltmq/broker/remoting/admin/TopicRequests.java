package io.basaltmq.broker.remoting.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.basaltmq.broker.core.admin.Ranges;
import io.basaltmq.broker.core.admin.TopicAttributes;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.queue.TopicQueues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads, creates, changes and deletes topics. */
public final class TopicRequests {
  private record PutTopic(
      String topic,
      int readQueueNums,
      int writeQueueNums,
      int perm,
      TopicConfig.FilterType topicFilterType,
      @Nullable Integer topicSysFlag,
      boolean order,
      @Nullable String attributes) {}

  /** The attributes in these are changes: {@code "+key": "value"} or {@code "-key": ""}. */
  private record PutTopics(List<TopicConfig> topicConfigList) {}

  private record OfTopic(String topic) {}

  private record TopicList(Set<String> topicList) {}

  private static final int LIST_BYTES_MAX = 4 << 20;
  private static final int PERMISSION_MAX = Permission.READ_WRITE | Permission.INHERIT;

  private final Topics topics;
  private final ConsumerOffsets offsets;
  private final Activity activity;
  private final Runnable awaitRegistered;

  /**
   * {@code awaitRegistered} returns once the name servers have been told of every change so far.
   */
  public TopicRequests(
      Topics topics, ConsumerOffsets offsets, Activity activity, Runnable awaitRegistered) {
    this.topics = topics;
    this.offsets = offsets;
    this.activity = activity;
    this.awaitRegistered = awaitRegistered;
  }

  public void addTo(Routes routes, Executor admin) {
    Timed.Listener timing = (nanos, succeeded) -> activity.listener().topicsPut(nanos, succeeded);
    routes.limitBody(LIST_BYTES_MAX, RequestCode.PUT_TOPICS);
    routes.on(
        RequestCode.GET_TOPIC,
        (request, peer) ->
            Command.success()
                .withJsonBody(topics.require(request.header(OfTopic.class).topic).config()));
    routes.on(
        RequestCode.BROKER_SYSTEM_TOPICS,
        (request, peer) ->
            Command.success().withJsonBody(new TopicList(new TreeSet<>(topics.systemNames()))));
    routes.onBlocking(
        RequestCode.PUT_TOPIC,
        admin,
        Timed.handler(
            activity,
            timing,
            (request, peer) -> put(List.of(configIn(request.header(PutTopic.class))))));
    routes.onBlocking(
        RequestCode.PUT_TOPICS,
        admin,
        Timed.handler(
            activity,
            timing,
            (request, peer) -> put(request.jsonBody(PutTopics.class).topicConfigList)));
    routes.onBlocking(
        RequestCode.DELETE_TOPIC,
        admin,
        (request, peer) -> delete(request.header(OfTopic.class).topic));
  }

  private static TopicConfig configIn(PutTopic header) {
    return new TopicConfig(
        header.topic,
        header.readQueueNums,
        header.writeQueueNums,
        header.perm,
        header.topicFilterType,
        requireNonNullElse(header.topicSysFlag, 0),
        header.order,
        TopicAttributes.changesIn(Strings.nullToEmpty(header.attributes)));
  }

  private Command put(List<TopicConfig> wanted) {
    if (wanted.isEmpty()) {
      throw Refusal.invalid("the list names no topic");
    }
    Map<String, TopicConfig> byName = new LinkedHashMap<>();
    for (TopicConfig config : wanted) {
      topics.checkIsUsers(config.topicName());
      Ranges.check("readQueueNums", config.readQueueNums(), 0, TopicQueues.QUEUES_MAX);
      Ranges.check("writeQueueNums", config.writeQueueNums(), 0, TopicQueues.QUEUES_MAX);
      Ranges.check("perm", config.perm(), 0, PERMISSION_MAX);
      byName.put(config.topicName(), config);
    }
    Map<Topic, Integer> readableBefore =
        byName.keySet().stream()
            .flatMap(name -> Stream.ofNullable(topics.find(name)))
            .collect(Collectors.toMap(topic -> topic, topic -> topic.config().readQueueNums()));
    topics.put(
        byName.keySet(),
        (name, before) -> {
          TopicConfig config = requireNonNull(byName.get(name));
          return config.withAttributes(
              TopicAttributes.changed(
                  before.map(TopicConfig::attributes).orElse(Map.of()), config.attributes()));
        });
    readableBefore.forEach(offsets::beginAddedQueues);
    awaitRegistered.run();
    return Command.success();
  }

  private Command delete(String name) {
    topics.checkIsUsers(name);
    topics.delete(name);
    // The caller deletes the route next, which a registration still on its way would bring back.
    awaitRegistered.run();
    return Command.success();
  }
}
