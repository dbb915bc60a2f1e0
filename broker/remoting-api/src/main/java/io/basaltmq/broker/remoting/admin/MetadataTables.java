package io.basaltmq.broker.remoting.admin;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.basaltmq.broker.core.admin.Ranges;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.RequestMode;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.namesrv.protocol.DataVersion;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * All topics, groups and offsets in RocketMQ's tables, which its replies and its JSON files share.
 */
public final class MetadataTables {
  record TopicTable(
      DataVersion dataVersion,
      DataVersion mappingDataVersion,
      Map<String, TopicConfig> topicConfigTable,
      Map<String, String> topicQueueMappingDetailMap) {}

  record GroupTable(
      DataVersion dataVersion,
      Map<String, GroupConfig> subscriptionGroupTable,
      Map<String, Map<String, Integer>> forbiddenTable) {}

  record OffsetTable(Map<String, Map<Integer, Long>> offsetTable) {}

  private record TopicQuery(@Nullable Integer topicSeq, @Nullable Integer maxTopicNum) {}

  private record GroupQuery(@Nullable Integer groupSeq, @Nullable Integer maxGroupNum) {}

  private record Sorted<T>(long version, List<T> entries) {}

  private static final int PAGE_MAX = 2000;

  private final Topics topics;
  private final Groups groups;
  private final ConsumerOffsets offsets;
  private final long startedAtMillis;

  // A client asks page by page, and sorting a large table for each would outlast its patience.
  private Sorted<TopicConfig> sortedTopics = new Sorted<>(-1, List.of());
  private Sorted<GroupConfig> sortedGroups = new Sorted<>(-1, List.of());

  public MetadataTables(
      Topics topics, Groups groups, ConsumerOffsets offsets, InstantSource clock) {
    this.topics = topics;
    this.groups = groups;
    this.offsets = offsets;
    this.startedAtMillis = clock.millis();
  }

  public void addTo(Routes routes, Executor admin) {
    routes.onBlocking(
        RequestCode.ALL_TOPIC_CONFIGS,
        admin,
        (request, peer) -> {
          TopicQuery query = request.header(TopicQuery.class);
          Sorted<TopicConfig> all = sortedTopics();
          return Command.success()
              .withHeader(Map.of("totalTopicNum", all.entries.size()))
              .withJsonBody(topicTable(page(all, query.topicSeq, query.maxTopicNum)));
        });
    routes.onBlocking(
        RequestCode.ALL_GROUP_CONFIGS,
        admin,
        (request, peer) -> {
          GroupQuery query = request.header(GroupQuery.class);
          Sorted<GroupConfig> all = sortedGroups();
          return Command.success()
              .withHeader(Map.of("totalGroupNum", all.entries.size()))
              .withJsonBody(groupTable(page(all, query.groupSeq, query.maxGroupNum)));
        });
  }

  TopicTable topicTable() {
    return topicTable(sortedTopics());
  }

  GroupTable groupTable() {
    return groupTable(sortedGroups());
  }

  Map<String, Map<String, RequestMode>> requestModes() {
    return groups.requestModes();
  }

  OffsetTable offsetTable() {
    Map<String, Map<Integer, Long>> table = new TreeMap<>();
    offsets
        .all()
        // A slave must also know of the groups that read without committing.
        .filter(pair -> !pair.progress().committed().isEmpty() || !Groups.isSystem(pair.group()))
        .forEach(
            pair ->
                table.put(pair.topic().name() + "@" + pair.group(), pair.progress().committed()));
    return new OffsetTable(table);
  }

  private TopicTable topicTable(Sorted<TopicConfig> listed) {
    return new TopicTable(
        dataVersion(listed.version),
        dataVersion(0),
        Maps.uniqueIndex(listed.entries, TopicConfig::topicName),
        Map.of());
  }

  private GroupTable groupTable(Sorted<GroupConfig> listed) {
    Map<String, GroupConfig> byName = Maps.uniqueIndex(listed.entries, GroupConfig::groupName);
    Map<String, Map<String, Integer>> forbidden = new TreeMap<>();
    byName
        .keySet()
        .forEach(
            name ->
                forbidden.put(
                    name,
                    Maps.toMap(groups.rulesOf(name).unreadableTopics(), topic -> Permission.READ)));
    forbidden.values().removeIf(Map::isEmpty);
    return new GroupTable(dataVersion(listed.version), byName, forbidden);
  }

  private DataVersion dataVersion(long counter) {
    return new DataVersion(counter, 0L, startedAtMillis);
  }

  private synchronized Sorted<TopicConfig> sortedTopics() {
    long version = topics.version();
    if (sortedTopics.version != version) {
      sortedTopics =
          new Sorted<>(
              version,
              topics.all().stream()
                  .map(Topic::config)
                  .sorted(Comparator.comparing(TopicConfig::topicName))
                  .toList());
    }
    return sortedTopics;
  }

  private synchronized Sorted<GroupConfig> sortedGroups() {
    long version = groups.version();
    if (sortedGroups.version != version) {
      sortedGroups =
          new Sorted<>(
              version,
              groups.all().stream().sorted(Comparator.comparing(GroupConfig::groupName)).toList());
    }
    return sortedGroups;
  }

  private static <T> Sorted<T> page(
      Sorted<T> all, @Nullable Integer first, @Nullable Integer countMax) {
    if (first == null && countMax == null) {
      return all;
    }
    Ranges.check("the first entry of a page", requireNonNullElse(first, 0), 0, Integer.MAX_VALUE);
    Ranges.check(
        "the size of a page", requireNonNullElse(countMax, PAGE_MAX), 1, Integer.MAX_VALUE);
    int size = all.entries.size();
    int from = Math.min(requireNonNullElse(first, 0), size);
    int to = from + Math.min(requireNonNullElse(countMax, PAGE_MAX), PAGE_MAX);
    // RocketMQ's client stops asking when one entry is left, so that one goes with this page.
    return new Sorted<>(all.version, all.entries.subList(from, to >= size - 1 ? size : to));
  }
}
