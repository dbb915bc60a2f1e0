package io.basaltmq.broker.remoting.admin;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import io.basaltmq.broker.core.admin.Lag;
import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.broker.core.client.Client;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.client.Subscription;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.store.file.queue.LiveQueue;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows one group queue by queue, and says what keeps it from consuming. */
final class GroupReport {
  private static final int QUEUES_MAX = 1000;
  private static final int MEMBERS_MAX = 200;
  private static final int SUBSCRIPTIONS_MAX = 50;
  private static final int PROBLEMS_MAX = 20;
  private static final int EXCERPT_CHARS_MAX = 200;

  private final Reports.Sources from;
  private final GroupConfig group;
  private final List<Lag> lags;
  private final List<Member> members;

  GroupReport(Reports.Sources from, GroupConfig group, List<Lag> lags) {
    this.from = from;
    this.group = group;
    this.lags = lags;
    this.members = from.clients().consumers().members(group.groupName());
  }

  Overview.GroupDetail detail(Overview.GroupEntry entry) {
    List<Lag.InQueue> places =
        lags.stream().flatMap(lag -> Lag.inQueues(lag.pair()).stream()).toList();
    List<Overview.QueueLag> queues =
        places.stream()
            .collect(
                Comparators.greatest(QUEUES_MAX, Comparator.comparingLong(Lag.InQueue::messages)))
            .stream()
            .map(this::queueLag)
            .sorted(
                Comparator.comparing(Overview.QueueLag::topic)
                    .thenComparingInt(Overview.QueueLag::queueId))
            .toList();
    List<Overview.GroupMember> shown =
        members.stream()
            .limit(MEMBERS_MAX)
            .map(GroupReport::describe)
            .sorted(Comparator.comparing(Overview.GroupMember::clientId))
            .toList();
    return new Overview.GroupDetail(
        entry,
        shown,
        queues,
        places.size() - queues.size(),
        problems(entry).limit(PROBLEMS_MAX).toList());
  }

  private Overview.QueueLag queueLag(Lag.InQueue place) {
    LiveQueue queue = place.queue();
    Progress progress = place.pair().progress();
    String topic = place.pair().topic().name();
    long first = progress.firstUnconsumed(queue);
    long end = queue.maxOffset();
    OptionalLong committed = progress.committed(queue.id());
    Optional<String> locker =
        from.clients()
            .locks()
            .holder(group.groupName(), new MessageQueue(from.brokerName(), queue.id(), topic));
    return new Overview.QueueLag(
        topic,
        queue.id(),
        queue.minOffset(),
        end,
        committed.isPresent() ? committed.getAsLong() : null,
        place.messages(),
        place.inFlight(),
        locker.or(() -> progress.lastPuller(queue.id()).flatMap(this::clientAt)).orElse(null),
        locker.isPresent(),
        first < end ? unconsumed(queue, first) : null);
  }

  private Optional<String> clientAt(InetSocketAddress peer) {
    return members.stream()
        .map(Member::client)
        .filter(client -> client.session().peer().equals(peer))
        .map(Client::id)
        .findAny();
  }

  private Overview.@Nullable Unconsumed unconsumed(LiveQueue queue, long offset) {
    return from.lookup()
        .peek(
            queue,
            offset,
            record ->
                new Overview.Unconsumed(
                    offset,
                    record.storeHost().messageId(record.logOffset()),
                    excerpt(record.property(Property.UNIQUE_KEY)),
                    excerpt(record.property(Property.KEYS)),
                    excerpt(record.property(Property.TAGS)),
                    record.storedAtMillis(),
                    Math.max(0, from.clock().millis() - record.storedAtMillis())))
        .orElse(null);
  }

  private static Overview.GroupMember describe(Member member) {
    Map<String, String> subscriptions = new TreeMap<>();
    member.subscriptions().entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .limit(SUBSCRIPTIONS_MAX)
        .forEach(
            each ->
                subscriptions.put(excerpt(each.getKey()), excerpt(each.getValue().expression())));
    Client client = member.client();
    return new Overview.GroupMember(
        excerpt(client.id()),
        client.address(),
        client.language(),
        client.release(),
        member.broadcasting(),
        subscriptions);
  }

  private Stream<String> problems(Overview.GroupEntry entry) {
    List<String> problems = new ArrayList<>();
    if (members.isEmpty() && entry.lag() + entry.retries() > 0) {
      problems.add("No consumer of the group is connected.");
    }
    if (!group.consumeEnable()) {
      problems.add("The group's consumeEnable is false.");
    }
    if (!Permission.allows(from.brokerPermission().get(), Permission.READ)) {
      problems.add("The broker's brokerPermission forbids reading.");
    }
    if (!group.consumeBroadcastEnable() && members.stream().anyMatch(Member::broadcasting)) {
      problems.add("A member broadcasts, and the group's consumeBroadcastEnable is false.");
    }
    if (members.stream()
            .map(member -> Maps.transformValues(member.subscriptions(), Subscription::expression))
            .distinct()
            .count()
        > 1) {
      problems.add(
          "The members' subscriptions differ, so some queues may go unread or be filtered by another's rule.");
    }
    if (entry.members() < members.size()) {
      problems.add(
          "Several connections give the same client id, so they take the same queues and leave others.");
    }
    Stream<String> topics =
        Stream.concat(
                lags.stream().map(lag -> lag.pair().topic().name()),
                members.stream().flatMap(member -> member.subscriptions().keySet().stream()))
            .distinct();
    return Stream.concat(problems.stream(), topics.flatMap(topic -> problemWith(topic).stream()));
  }

  private Optional<String> problemWith(String name) {
    Topic topic = from.topics().find(name);
    if (topic == null) {
      return Optional.empty();
    }
    if (!Permission.allows(topic.config().perm(), Permission.READ)) {
      return Optional.of("The topic %s may not be read.".formatted(name));
    }
    if (from.groups().rulesOf(group.groupName()).unreadableTopics().contains(name)) {
      return Optional.of("The group is forbidden to read %s.".formatted(name));
    }
    if (topic.config().writeQueueNums() > topic.config().readQueueNums()) {
      return Optional.of("The topic %s has more queues to write than to read.".formatted(name));
    }
    try {
      from.clients()
          .consumers()
          .subscription(group.groupName(), name)
          .ifPresent(wanted -> wanted.filter().checkAllowed(from.propertyFilters().get()));
      return Optional.empty();
    } catch (Refusal refused) {
      return Optional.of(
          "The filter for %s is refused: %s."
              .formatted(name, excerpt(String.valueOf(refused.getMessage()))));
    }
  }

  private static String excerpt(String text) {
    return Ascii.truncate(text, EXCERPT_CHARS_MAX, "...");
  }
}
