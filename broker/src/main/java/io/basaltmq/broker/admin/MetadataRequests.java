package io.basaltmq.broker.admin;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.basaltmq.broker.metadata.GroupConfig;
import io.basaltmq.broker.metadata.Groups;
import io.basaltmq.broker.metadata.Topics;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Refusal;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.route.Permission;
import io.basaltmq.remoting.route.TopicConfig;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.queue.TopicQueues;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Reads, creates, changes and deletes topics and groups. */
public final class MetadataRequests {
  private record PutTopic(
      String topic,
      int readQueueNums,
      int writeQueueNums,
      int perm,
      TopicConfig.FilterType topicFilterType,
      @Nullable Integer topicSysFlag,
      boolean order,
      @Nullable String attributes) {}

  private record OfTopic(String topic) {}

  private static final int GROUP_BYTES_MAX = 16 << 10;
  private static final int PERMISSION_MAX = Permission.READ_WRITE | Permission.INHERIT;

  private final Topics topics;
  private final Groups groups;
  private final Runnable awaitRegistered;

  /**
   * {@code awaitRegistered} returns once the name servers have been told of every change so far.
   */
  public MetadataRequests(Topics topics, Groups groups, Runnable awaitRegistered) {
    this.topics = topics;
    this.groups = groups;
    this.awaitRegistered = awaitRegistered;
  }

  public void addTo(Routes routes, Executor admin) {
    routes.limitBody(GROUP_BYTES_MAX, RequestCode.PUT_GROUP);
    routes.on(
        RequestCode.GET_TOPIC, (request, peer) -> getTopic(request.header(OfTopic.class).topic));
    routes.onBlocking(
        RequestCode.PUT_TOPIC, admin, (request, peer) -> putTopic(request.header(PutTopic.class)));
    routes.onBlocking(
        RequestCode.DELETE_TOPIC,
        admin,
        (request, peer) -> deleteTopic(request.header(OfTopic.class).topic));
    routes.onBlocking(
        RequestCode.PUT_GROUP,
        admin,
        (request, peer) -> putGroup(GroupConfig.read(request.body())));
  }

  private Command getTopic(String name) {
    return Command.success().withJsonBody(topics.require(name).config());
  }

  private Command putTopic(PutTopic header) {
    topics.checkIsUsers(header.topic);
    checkRange("readQueueNums", header.readQueueNums, TopicQueues.QUEUES_MAX);
    checkRange("writeQueueNums", header.writeQueueNums, TopicQueues.QUEUES_MAX);
    checkRange("perm", header.perm, PERMISSION_MAX);
    topics.put(
        header.topic,
        before ->
            new TopicConfig(
                header.topic,
                header.readQueueNums,
                header.writeQueueNums,
                header.perm,
                header.topicFilterType,
                requireNonNullElse(header.topicSysFlag, 0),
                header.order,
                TopicAttributes.changed(
                    before.map(TopicConfig::attributes).orElse(Map.of()),
                    Strings.nullToEmpty(header.attributes))));
    awaitRegistered.run();
    return Command.success();
  }

  private Command deleteTopic(String name) {
    topics.checkIsUsers(name);
    topics.delete(name);
    // The caller deletes the route next, which a registration still on its way would bring back.
    awaitRegistered.run();
    return Command.success();
  }

  private Command putGroup(GroupConfig config) {
    Optional<String> problem = Names.groupProblem(config.groupName());
    if (problem.isPresent()) {
      throw Refusal.invalid("%s", problem.get());
    }
    checkRange("retryQueueNums", config.retryQueueNums(), TopicQueues.QUEUES_MAX);
    if (!config.attributes().isEmpty()) {
      throw Refusal.unsupported("group attributes " + config.attributes().keySet());
    }
    groups.put(config);
    return Command.success();
  }

  private static void checkRange(String field, int value, int max) {
    if (value < 0 || value > max) {
      throw Refusal.invalid("%s is %d, and must be from 0 to %d", field, value, max);
    }
  }
}
