package io.basaltmq.namesrv;

import com.google.common.collect.Sets;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.namesrv.protocol.BrokerIdentity;
import io.basaltmq.namesrv.protocol.QueueMapping;
import io.basaltmq.namesrv.protocol.RegisterBrokerBody.Topics;
import io.basaltmq.namesrv.protocol.TopicRoute.Brokers;
import io.basaltmq.namesrv.protocol.TopicRoute.Queues;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The brokers that share one name, and the topics that they hold. The registry guards it. */
final class ReplicaSet {
  private static final Logger log = LoggerFactory.getLogger(ReplicaSet.class);

  /** What the broker declared is kept apart from what an operator did, so that can be undone. */
  private record Topic(Queues declared, @Nullable QueueMapping mapping, boolean writeWiped) {}

  private final String name;
  private final NavigableMap<Long, Member> members = new TreeMap<>();
  private final Map<String, Topic> topics = new HashMap<>();

  private final RouteMemory memory;

  ReplicaSet(String name, RouteMemory memory) {
    this.name = name;
    this.memory = memory;
  }

  /**
   * Takes a registration, whose topics may be all of the broker's or only those that changed.
   *
   * @return how many of them were left out for lack of memory
   */
  int admit(Member member, Topics listed, boolean dropUnlisted) {
    Member holder = members.get(member.id());
    memory.checkRoomFor(member, RouteMemory.bytesOf(member) - RouteMemory.bytesOf(holder));
    boolean known = holder != null && holder.address().equals(member.address());
    if (!known) {
      checkNewcomer(member, holder, listed);
      remove(other -> other.address().equals(member.address()), "it has a new id");
      remove(other -> other.id() == member.id(), member.address() + " took its id");
      log.info("Broker {} joined", member);
    }
    boolean sameVersion = known && holder != null && holder.version().equals(member.version());
    memory.add(RouteMemory.bytesOf(member) - RouteMemory.bytesOf(members.put(member.id(), member)));
    if (!speaksForAll(member)) {
      return 0;
    }

    if (dropUnlisted && listed.topicQueueMappingInfoMap().isEmpty()) {
      Sets.difference(topics.keySet(), listed.topicConfigTable().keySet())
          .immutableCopy()
          .forEach(this::deleteTopic);
    }
    int leftOut = 0;
    for (Map.Entry<String, TopicConfig> topic : listed.topicConfigTable().entrySet()) {
      QueueMapping mapping = listed.topicQueueMappingInfoMap().get(topic.getKey());
      leftOut += declare(topic.getKey(), topic.getValue(), mapping, sameVersion) ? 0 : 1;
    }
    return leftOut;
  }

  private static void checkNewcomer(Member member, @Nullable Member holder, Topics listed) {
    if (holder != null && holder.term() > member.term()) {
      throw new Refusal(
          Cause.FAILED,
          "broker %s holds this id with state version %d, which is newer than %d",
          holder,
          holder.term(),
          member.term());
    }
    // A broker has several topics from its start. Taking one as all would also make its data
    // version look current, and it might never send the rest.
    if (listed.topicConfigTable().size() == 1) {
      throw new Refusal(
          Cause.FAILED,
          "broker %s is not registered, and must send all of its topics before a single one",
          member);
    }
  }

  /**
   * A slave's topics count only without a master, and only from RocketMQ 5, which sets the flag.
   */
  private boolean speaksForAll(Member member) {
    return member.isMaster()
        || (member.id() == leader().id() && member.header().enableActingMaster() != null);
  }

  private boolean declare(
      String topic, TopicConfig config, @Nullable QueueMapping mapping, boolean sameVersion) {
    var queues =
        new Queues(
            name,
            config.perm(),
            config.readQueueNums(),
            config.topicSysFlag(),
            config.writeQueueNums());
    // A mere repeat must not undo a wiped write permission.
    Topic before = topics.get(topic);
    boolean wiped = sameVersion && before != null && before.writeWiped();
    long growth = RouteMemory.bytesOfTopic(topic, mapping) - bytesOf(topic);
    if (!memory.hasRoomForTopic(growth)) {
      return false;
    }
    memory.add(growth);
    topics.put(topic, new Topic(queues, mapping, wiped));
    return true;
  }

  /** What {@link #putTopic} would add to the memory. */
  long growthBy(String topic) {
    return topics.containsKey(topic) ? 0 : RouteMemory.bytesOfTopic(topic, null);
  }

  void putTopic(String topic, Queues queues) {
    memory.add(growthBy(topic));
    var shared =
        new Queues(
            name,
            queues.perm(),
            queues.readQueueNums(),
            queues.topicSysFlag(),
            queues.writeQueueNums());
    topics.put(topic, new Topic(shared, mapping(topic).orElse(null), false));
  }

  void deleteTopic(String topic) {
    memory.add(-bytesOf(topic));
    topics.remove(topic);
  }

  void deleteAllTopics() {
    List.copyOf(topics.keySet()).forEach(this::deleteTopic);
  }

  private long bytesOf(String topic) {
    Topic held = topics.get(topic);
    return held == null ? 0 : RouteMemory.bytesOfTopic(topic, held.mapping());
  }

  /** Returns how many topics there are. */
  int setWriteWiped(boolean wiped) {
    topics.replaceAll((topic, held) -> new Topic(held.declared(), held.mapping(), wiped));
    return topics.size();
  }

  /** Notes a sign of life, and returns the member if there is one at this address. */
  Optional<Member> hear(String address, long nowMillis) {
    Optional<Member> heard =
        members.values().stream().filter(member -> member.address().equals(address)).findAny();
    heard.ifPresent(member -> members.put(member.id(), member.heardAt(nowMillis)));
    return heard;
  }

  void remove(Predicate<Member> leaving, String reason) {
    for (Member member : members.values().stream().filter(leaving).toList()) {
      memory.add(-RouteMemory.bytesOf(members.remove(member.id())));
      log.info("Broker {} left: {}", member, reason);
    }
  }

  boolean isEmpty() {
    return members.isEmpty();
  }

  String name() {
    return name;
  }

  String cluster() {
    return leader().header().clusterName();
  }

  Collection<Member> members() {
    return List.copyOf(members.values());
  }

  Optional<Member> master() {
    return Optional.ofNullable(members.get(BrokerIdentity.MASTER_ID));
  }

  /** Whether this set is among those that a client in the zone should use. */
  boolean servesZone(String zone) {
    // Without a master its backlog has no local reader to count on, so every zone sees it.
    return master().isEmpty() || zone.equalsIgnoreCase(leader().header().zoneName());
  }

  /**
   * With {@code promote}, a slave that stands in for the master is listed under the master's id.
   */
  Brokers brokers(boolean promote) {
    Map<Long, String> addresses = new TreeMap<>();
    members.forEach((id, member) -> addresses.put(id, member.address()));
    if (promote && hasStandIn()) {
      addresses.remove(leader().id());
      addresses.put(BrokerIdentity.MASTER_ID, leader().address());
    }
    return new Brokers(addresses, name, cluster(), allowsStandIn(), leader().header().zoneName());
  }

  Optional<Queues> queues(String topic) {
    return Optional.ofNullable(topics.get(topic))
        .map(
            held ->
                held.writeWiped() || hasStandIn() ? held.declared().readOnly() : held.declared());
  }

  Optional<QueueMapping> mapping(String topic) {
    return Optional.ofNullable(topics.get(topic)).map(Topic::mapping);
  }

  Stream<String> topics(Predicate<Queues> chosen) {
    return topics.entrySet().stream()
        .filter(entry -> chosen.test(entry.getValue().declared()))
        .map(Map.Entry::getKey);
  }

  private Member leader() {
    return master().orElseGet(() -> members.firstEntry().getValue());
  }

  private boolean allowsStandIn() {
    return Boolean.TRUE.equals(leader().header().enableActingMaster());
  }

  private boolean hasStandIn() {
    return master().isEmpty() && allowsStandIn();
  }
}
