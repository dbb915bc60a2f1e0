package io.basaltmq.broker.core.admin;

import com.google.common.collect.Maps;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.client.Subscription;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Says what keeps a group from consuming, in sentences. */
public final class GroupProblems {
  private static final int PROBLEMS_MAX = 20;

  private final Topics topics;
  private final Groups groups;
  private final Consumers consumers;
  private final Supplier<Integer> brokerPermission;
  private final Supplier<Boolean> propertyFilters;

  public GroupProblems(
      Topics topics,
      Groups groups,
      Consumers consumers,
      Supplier<Integer> brokerPermission,
      Supplier<Boolean> propertyFilters) {
    this.topics = topics;
    this.groups = groups;
    this.consumers = consumers;
    this.brokerPermission = brokerPermission;
    this.propertyFilters = propertyFilters;
  }

  List<String> of(GroupReports.Standing standing, List<Member> members) {
    GroupConfig group = standing.group();
    Overview.GroupEntry entry = standing.entry();
    List<String> problems = new ArrayList<>();
    if (members.isEmpty() && entry.lag() + entry.retries() > 0) {
      problems.add("No consumer of the group is connected.");
    }
    if (!group.consumeEnable()) {
      problems.add("The group's consumeEnable is false.");
    }
    if (!Permission.allows(brokerPermission.get(), Permission.READ)) {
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
    Stream<String> consumed =
        Stream.concat(
                standing.lags().stream().map(lag -> lag.pair().topic().name()),
                members.stream().flatMap(member -> member.subscriptions().keySet().stream()))
            .distinct();
    return Stream.concat(
            problems.stream(), consumed.flatMap(topic -> problemWith(entry.name(), topic).stream()))
        .limit(PROBLEMS_MAX)
        .toList();
  }

  private Optional<String> problemWith(String group, String name) {
    Topic topic = topics.find(name);
    if (topic == null) {
      return Optional.empty();
    }
    if (!topic.policy().isReadable()) {
      return Optional.of("The topic %s may not be read.".formatted(name));
    }
    if (groups.rulesOf(group).unreadableTopics().contains(name)) {
      return Optional.of("The group is forbidden to read %s.".formatted(name));
    }
    if (topic.config().writeQueueNums() > topic.config().readQueueNums()) {
      return Optional.of("The topic %s has more queues to write than to read.".formatted(name));
    }
    try {
      consumers
          .subscription(group, name)
          .ifPresent(wanted -> wanted.filter().checkAllowed(propertyFilters.get()));
      return Optional.empty();
    } catch (Refusal refused) {
      return Optional.of(
          "The filter for %s is refused: %s."
              .formatted(name, GroupDetails.excerpt(String.valueOf(refused.getMessage()))));
    }
  }
}
