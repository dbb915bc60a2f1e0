package io.basaltmq.broker.remoting.admin;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.basaltmq.broker.core.admin.Ranges;
import io.basaltmq.broker.core.metadata.AutoCreation;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.RequestMode;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.queue.TopicQueues;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads, creates, changes and deletes consumer groups. */
public final class GroupRequests {
  private record PutGroups(List<Map<String, Object>> groupConfigList) {}

  private record OfGroup(String group) {}

  private record Delete(String groupName, boolean cleanOffset) {}

  /** Without {@code readable}, a request only asks. */
  private record Reading(String group, String topic, @Nullable Boolean readable) {}

  private static final Logger log = LoggerFactory.getLogger(GroupRequests.class);

  private static final int GROUP_BYTES_MAX = 16 << 10;
  private static final int LIST_BYTES_MAX = 2 << 20;

  /** RocketMQ's own policy has 18 delays, and its longest type 11 characters. */
  private static final int POLICY_PARTS_MAX = 64;

  private final Groups groups;
  private final Topics topics;
  private final ConsumerOffsets offsets;
  private final Activity activity;
  private final Runnable awaitRegistered;

  /**
   * {@code awaitRegistered} returns once the name servers have been told of every change so far.
   */
  public GroupRequests(
      Groups groups,
      Topics topics,
      ConsumerOffsets offsets,
      Activity activity,
      Runnable awaitRegistered) {
    this.groups = groups;
    this.topics = topics;
    this.offsets = offsets;
    this.activity = activity;
    this.awaitRegistered = awaitRegistered;
  }

  public void addTo(Routes routes, AutoCreation creation, Executor admin) {
    Timed.Listener timing = (nanos, succeeded) -> activity.listener().groupsPut(nanos, succeeded);
    routes.limitBody(GROUP_BYTES_MAX, RequestCode.PUT_GROUP);
    routes.limitBody(LIST_BYTES_MAX, RequestCode.PUT_GROUPS);
    routes.onBlocking(
        RequestCode.PUT_GROUP,
        admin,
        Timed.handler(activity, timing, (request, peer) -> put(List.of(request.body()))));
    routes.onBlocking(
        RequestCode.PUT_GROUPS,
        admin,
        Timed.handler(
            activity,
            timing,
            (request, peer) ->
                put(
                    request.jsonBody(PutGroups.class).groupConfigList.stream()
                        .map(Json::write)
                        .toList())));
    routes.onBlocking(
        RequestCode.GET_GROUP,
        admin,
        (request, peer) -> get(request.header(OfGroup.class).group, creation));
    routes.onBlocking(
        RequestCode.DELETE_GROUP, admin, (request, peer) -> delete(request.header(Delete.class)));
    routes.onBlocking(
        RequestCode.FORBID_READING,
        admin,
        (request, peer) -> setReadable(request.header(Reading.class)));
    routes.onBlocking(
        RequestCode.SET_REQUEST_MODE,
        admin,
        (request, peer) -> setMode(request.jsonBody(RequestMode.class), creation));
  }

  /** RocketMQ's proxy asks for a group before its first use, and counts on that to create it. */
  private Command get(String name, AutoCreation creation) {
    return Command.success().withJsonBody(requireOrCreate(name, creation));
  }

  private GroupConfig requireOrCreate(String name, AutoCreation creation) {
    if (groups.find(name) == null) {
      creation.group(name).join();
    }
    return groups.require(name);
  }

  private Command put(List<byte[]> settings) {
    if (settings.isEmpty()) {
      throw Refusal.invalid("the list names no group");
    }
    List<GroupConfig> configs = settings.stream().map(GroupRequests::checked).toList();
    groups.put(configs);
    provideRetryTopics(configs);
    return Command.success();
  }

  /** Admin tools find a group's brokers by that topic's route. The group works without it. */
  private void provideRetryTopics(List<GroupConfig> configs) {
    Map<String, Integer> queueCounts =
        configs.stream()
            .collect(
                Collectors.toMap(
                    GroupConfig::retryTopic,
                    config -> Math.max(1, config.retryQueueNums()),
                    Math::max));
    try {
      topics.put(
          queueCounts.keySet(),
          (name, before) -> {
            int count = requireNonNull(queueCounts.get(name));
            return before
                .map(config -> withQueues(config, count))
                .orElseGet(() -> TopicConfig.of(name, count, Permission.READ_WRITE));
          });
      awaitRegistered.run();
    } catch (Refusal refused) {
      log.warn("A group is left without its retry topic for now: {}", refused.getMessage());
    }
  }

  /** It never has fewer than before, since retries may wait in any. */
  private static TopicConfig withQueues(TopicConfig config, int count) {
    return new TopicConfig(
        config.topicName(),
        Math.max(count, config.readQueueNums()),
        Math.max(count, config.writeQueueNums()),
        config.perm(),
        config.topicFilterType(),
        config.topicSysFlag(),
        config.order(),
        config.attributes());
  }

  private static GroupConfig checked(byte[] json) {
    Ranges.check("the size of a group's settings", json.length, 0, GROUP_BYTES_MAX);
    GroupConfig config = GroupConfig.read(json);
    Groups.checkIsLegal(config.groupName());
    Ranges.check("retryQueueNums", config.retryQueueNums(), 0, TopicQueues.QUEUES_MAX);
    checkSize(config.groupRetryPolicy());
    if (!config.attributes().isEmpty()) {
      throw Refusal.unsupported("group attributes " + config.attributes().keySet());
    }
    return config;
  }

  /** Groups are limited by their number, so none may be large. */
  private static void checkSize(GroupConfig.RetryPolicy policy) {
    Ranges.check(
        "the length of the retry policy's type",
        Strings.nullToEmpty(policy.type()).length(),
        0,
        POLICY_PARTS_MAX);
    GroupConfig.Customized customized = policy.customizedRetryPolicy();
    if (customized != null && customized.next() != null) {
      Ranges.check("the number of retry delays", customized.next().size(), 0, POLICY_PARTS_MAX);
    }
  }

  private Command delete(Delete header) throws IOException {
    groups.delete(header.groupName);
    if (header.cleanOffset) {
      offsets.forget(header.groupName);
    }
    return Command.success();
  }

  private Command setReadable(Reading header) {
    Topics.checkIsLegal(header.topic);
    if (header.readable != null) {
      groups.setReadable(header.group, header.topic, header.readable);
    }
    boolean readable = !groups.rulesOf(header.group).unreadableTopics().contains(header.topic);
    return Command.success().withJsonBody(new Reading(header.group, header.topic, readable));
  }

  private Command setMode(RequestMode wanted, AutoCreation creation) {
    if (wanted.topic().startsWith(Names.RETRY_PREFIX)) {
      throw new Refusal(Cause.FORBIDDEN, "a retry topic is always pulled");
    }
    topics.require(wanted.topic());
    GroupConfig group = requireOrCreate(wanted.consumerGroup(), creation);
    groups.setMode(wanted);
    provideRetryTopics(List.of(group));
    return Command.success();
  }
}
