package io.basaltmq.namesrv;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.namesrv.protocol.DataVersion;
import io.basaltmq.namesrv.protocol.QueueMapping;
import io.basaltmq.namesrv.protocol.RegisterBrokerBody;
import io.basaltmq.namesrv.protocol.RegisterBrokerHeader;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.namesrv.protocol.TopicRoute.Brokers;
import io.basaltmq.namesrv.protocol.TopicRoute.Queues;
import io.basaltmq.remoting.transport.Connection;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The live brokers and their topics. What it returns is a copy, to be encoded outside its lock. */
final class Registry {
  /**
   * What became of a registration.
   *
   * @param master the one that the broker is to follow, if it is a slave and there is one
   * @param remark which topics were left out and why, or empty. A refusal would cost it all others.
   */
  record Registered(Optional<Member> master, String remark) {}

  private final InstantSource clock;
  private final RouteMemory memory;
  private final Supplier<Boolean> dropUnlistedTopics;
  private final Map<String, ReplicaSet> sets = new TreeMap<>();

  Registry(InstantSource clock, Supplier<Boolean> dropUnlistedTopics, Limit memoryMax) {
    this.memory = new RouteMemory(memoryMax);
    this.clock = clock;
    this.dropUnlistedTopics = dropUnlistedTopics;
  }

  synchronized Registered register(
      RegisterBrokerHeader header, RegisterBrokerBody body, Connection connection) {
    var member =
        new Member(
            header,
            body.topics().dataVersion(),
            body.filterServerList(),
            connection,
            clock.millis());
    ReplicaSet set =
        named(header.brokerName()).orElseGet(() -> new ReplicaSet(header.brokerName(), memory));
    int leftOut = set.admit(member, body.topics(), dropUnlistedTopics.get());
    sets.put(set.name(), set);
    String remark =
        leftOut == 0 ? "" : memory.refusal(leftOut + " topics of " + set.name()).getMessage();
    return new Registered(
        member.isMaster() ? Optional.empty() : set.master(), Strings.nullToEmpty(remark));
  }

  /** Notes a sign of life, and returns the broker's data version if it is registered. */
  @CanIgnoreReturnValue
  synchronized Optional<DataVersion> hear(String brokerName, String address) {
    return named(brokerName).flatMap(set -> set.hear(address, clock.millis())).map(Member::version);
  }

  void unregister(String brokerName, String address) {
    drop(
        member ->
            member.header().brokerName().equals(brokerName) && member.address().equals(address),
        "it unregistered");
  }

  void dropUsersOf(Connection connection) {
    drop(member -> member.connection().equals(connection), "its connection closed");
  }

  void dropSilent() {
    long now = clock.millis();
    drop(member -> member.isSilentAt(now), "it fell silent");
  }

  private synchronized void drop(Predicate<Member> leaving, String reason) {
    sets.values().forEach(set -> set.remove(leaving, reason));
    sets.values().stream().filter(ReplicaSet::isEmpty).forEach(ReplicaSet::deleteAllTopics);
    sets.values().removeIf(ReplicaSet::isEmpty);
  }

  /** Adds or changes a topic on all of the named brokers, or on none if one is unknown. */
  synchronized void putTopic(String topic, List<Queues> placements) {
    for (Queues queues : placements) {
      if (!sets.containsKey(queues.brokerName())) {
        throw new Refusal(Cause.FAILED, "no broker named %s is registered", queues.brokerName());
      }
    }
    long growth =
        placements.stream()
            .flatMap(queues -> named(queues.brokerName()).stream())
            .distinct()
            .mapToLong(set -> set.growthBy(topic))
            .sum();
    if (!memory.hasRoomForTopic(growth)) {
      throw memory.refusal("the topic " + topic);
    }
    placements.forEach(
        queues -> named(queues.brokerName()).ifPresent(set -> set.putTopic(topic, queues)));
  }

  synchronized void deleteTopic(String topic, Predicate<ReplicaSet> where) {
    sets.values().stream().filter(where).forEach(set -> set.deleteTopic(topic));
  }

  /** Returns how many topics the broker has. */
  synchronized int setWriteWiped(String brokerName, boolean wiped) {
    return named(brokerName).map(set -> set.setWriteWiped(wiped)).orElse(0);
  }

  /** The topic's route through the visible sets, or none if no set at all holds the topic. */
  synchronized Optional<TopicRoute> route(
      String topic, Predicate<ReplicaSet> visible, boolean promoteSlaves) {
    List<ReplicaSet> holders =
        sets.values().stream().filter(set -> set.queues(topic).isPresent()).toList();
    if (holders.isEmpty()) {
      return Optional.empty();
    }
    List<Brokers> brokers = new ArrayList<>();
    List<Queues> queues = new ArrayList<>();
    Map<String, List<String>> filterServers = new TreeMap<>();
    Map<String, QueueMapping> mappings = new TreeMap<>();
    for (ReplicaSet set : holders) {
      set.mapping(topic).ifPresent(mapping -> mappings.put(set.name(), mapping));
      if (visible.test(set)) {
        brokers.add(set.brokers(promoteSlaves));
        queues.add(set.queues(topic).orElseThrow());
        set.members().stream()
            .filter(member -> !member.filterServers().isEmpty())
            .forEach(member -> filterServers.put(member.address(), member.filterServers()));
      }
    }
    return Optional.of(
        new TopicRoute(brokers, filterServers, null, queues, mappings.isEmpty() ? null : mappings));
  }

  /** Every replica set, by name. */
  synchronized List<Brokers> brokers() {
    return sets.values().stream().map(set -> set.brokers(false)).toList();
  }

  synchronized Map<Long, String> addresses(String brokerName) {
    return named(brokerName).map(set -> set.brokers(false).brokerAddrs()).orElse(Map.of());
  }

  synchronized List<String> topics(Predicate<ReplicaSet> where, Predicate<Queues> chosen) {
    return sets.values().stream()
        .filter(where)
        .flatMap(set -> set.topics(chosen))
        .distinct()
        .toList();
  }

  private Optional<ReplicaSet> named(String brokerName) {
    return Optional.ofNullable(sets.get(brokerName));
  }
}
