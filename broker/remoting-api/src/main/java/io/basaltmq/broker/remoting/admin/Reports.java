package io.basaltmq.broker.remoting.admin;

import io.basaltmq.broker.core.admin.Lag;
import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.broker.core.admin.Page;
import io.basaltmq.broker.core.admin.WaitingLetters;
import io.basaltmq.broker.core.client.Clients;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.lookup.OffsetLookup;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists topics and groups with their figures. For any thread that may block. */
public final class Reports {
  /** What the reports are drawn from. The counts of timers and transactions are by topic. */
  public record Sources(
      String brokerName,
      Topics topics,
      Groups groups,
      ConsumerOffsets offsets,
      Clients clients,
      Activity activity,
      OffsetLookup lookup,
      Supplier<Map<String, Long>> pendingTimers,
      Supplier<Map<String, Long>> openTransactions,
      Supplier<Integer> brokerPermission,
      Supplier<Boolean> propertyFilters,
      InstantSource clock) {}

  private final Sources from;

  public Reports(Sources from) {
    this.from = from;
  }

  /**
   * {@code viewsAreCurrent} completes once the counts of timers and transactions have caught up.
   */
  public void addTo(Routes routes, Supplier<CompletionStage<?>> viewsAreCurrent, Executor disk) {
    routes.onBlockingAfter(
        RequestCode.LIST_TOPICS,
        viewsAreCurrent,
        disk,
        (request, peer) ->
            Command.success().withJsonBody(topics(request.header(Overview.Query.class))));
    routes.onBlockingAfter(
        RequestCode.LIST_GROUPS,
        viewsAreCurrent,
        disk,
        (request, peer) ->
            Command.success().withJsonBody(groups(request.header(Overview.Query.class))));
    routes.onBlockingAfter(
        RequestCode.SHOW_GROUP,
        viewsAreCurrent,
        disk,
        (request, peer) ->
            Command.success().withJsonBody(group(request.header(Overview.OfGroup.class).group())));
  }

  public Overview.Totals totals() {
    Activity activity = from.activity;
    return new Overview.Totals(
        activity.sum(Activity.Count.MESSAGES_IN),
        activity.sum(Activity.Count.BYTES_IN),
        activity.sum(Activity.Count.MESSAGES_OUT),
        activity.sum(Activity.Count.BYTES_OUT));
  }

  public Overview.TopicPage topics(Overview.Query query) {
    Page page =
        Page.of(
            from.topics.all().stream()
                .filter(
                    topic ->
                        query.system()
                            || !(topic.isOfGroup() || from.topics.isSystem(topic.name())))
                .map(Topic::name),
            query);
    Map<String, Long> timers = from.pendingTimers.get();
    Map<String, Long> transactions = from.openTransactions.get();
    List<Overview.TopicEntry> entries =
        page.names().stream()
            .flatMap(name -> Stream.ofNullable(from.topics.find(name)))
            .map(
                topic ->
                    entry(
                        topic,
                        timers.getOrDefault(topic.name(), 0L),
                        transactions.getOrDefault(topic.name(), 0L)))
            .toList();
    return new Overview.TopicPage(entries, page.next(), page.matching());
  }

  private Overview.TopicEntry entry(Topic topic, long timers, long transactions) {
    TopicConfig config = topic.config();
    int groups =
        (int)
            from.offsets.groupsOf(topic).values().stream()
                .filter(progress -> !progress.committed().isEmpty())
                .count();
    return new Overview.TopicEntry(
        topic.name(),
        config.readQueueNums(),
        config.writeQueueNums(),
        config.perm(),
        topic.messageCount(),
        topic.sends().messagesPerSecond(from.activity.nowNanos()),
        groups,
        timers,
        transactions);
  }

  public Overview.GroupPage groups(Overview.Query query) {
    Page page =
        Page.of(
            from.groups.all().stream()
                .map(GroupConfig::groupName)
                .filter(name -> query.system() || !Groups.isSystem(name)),
            query);
    return new Overview.GroupPage(entriesOf(page.names()), page.next(), page.matching());
  }

  /** The figures of these groups, in their order. */
  public List<Overview.GroupEntry> entriesOf(List<String> groups) {
    Map<String, List<ConsumerOffsets.Pair>> pairs = pairsOf(Set.copyOf(groups));
    Map<String, Long> timers = from.pendingTimers.get();
    return groups.stream()
        .map(group -> entry(group, pairs.getOrDefault(group, List.of()), timers))
        .toList();
  }

  /** Throws a refusal if there is no such group. */
  public Overview.GroupDetail group(String name) {
    GroupConfig group = from.groups.require(name);
    List<ConsumerOffsets.Pair> pairs = pairsOf(Set.of(name)).getOrDefault(name, List.of());
    return new GroupReport(from, group, lagsOf(pairs))
        .detail(entry(name, pairs, from.pendingTimers.get()));
  }

  private Map<String, List<ConsumerOffsets.Pair>> pairsOf(Set<String> groups) {
    return from.offsets
        .all()
        .filter(pair -> groups.contains(pair.group()))
        .collect(Collectors.groupingBy(ConsumerOffsets.Pair::group));
  }

  private List<Lag> lagsOf(List<ConsumerOffsets.Pair> pairs) {
    return Lag.ofAll(pairs.stream(), from.groups, from.clients.consumers()).toList();
  }

  private Overview.GroupEntry entry(
      String group, List<ConsumerOffsets.Pair> pairs, Map<String, Long> timers) {
    List<Lag> lags = lagsOf(pairs);
    long lag =
        lags.stream()
            .filter(each -> !each.pair().topic().isForRetries())
            .mapToLong(Lag::messages)
            .sum();
    String retryTopic = Names.RETRY_PREFIX + group;
    long dueRetries =
        lags.stream()
            .filter(each -> each.pair().topic().name().equals(retryTopic))
            .map(Lag::messages)
            .findAny()
            .orElseGet(() -> messagesIn(retryTopic));
    long now = from.activity.nowNanos();
    return new Overview.GroupEntry(
        group,
        from.clients.consumers().clientIds(group).size(),
        lag,
        dueRetries + timers.getOrDefault(retryTopic, 0L),
        deadLettersOf(group),
        pairs.stream().mapToDouble(pair -> pair.progress().pulls().messagesPerSecond(now)).sum());
  }

  private long deadLettersOf(String group) {
    Topic dead = from.topics.find(Names.DEAD_LETTER_PREFIX + group);
    return dead == null ? 0 : new WaitingLetters(dead, from.offsets).count();
  }

  private long messagesIn(String name) {
    Topic topic = from.topics.find(name);
    return topic == null ? 0 : topic.messageCount();
  }
}
