package io.basaltmq.broker.core.admin;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.basaltmq.broker.core.client.Client;
import io.basaltmq.broker.core.client.Clients;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.client.Subscription;
import io.basaltmq.broker.core.metadata.BuiltInTopics;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells who is connected and who consumes what, and picks the consumers that an operator asks. */
public final class ClientAdmin {
  /**
   * A group that is online.
   *
   * @param members the one that was heard last comes first
   * @param subscriptions the newest that any member has, by topic
   */
  public record ConsumerGroup(List<Member> members, Map<String, Subscription> subscriptions) {}

  /** A stored record, and a consumer that may be given it. */
  public record Replay(Client consumer, ByteBuffer record) {}

  private final Clients clients;
  private final Topics topics;
  private final ConsumerOffsets offsets;
  private final MessageLookup messages;
  private final InstantSource clock;

  public ClientAdmin(
      Clients clients,
      Topics topics,
      ConsumerOffsets offsets,
      MessageLookup messages,
      InstantSource clock) {
    this.clients = clients;
    this.topics = topics;
    this.offsets = offsets;
    this.messages = messages;
    this.clock = clock;
  }

  public ConsumerGroup consumers(String group) {
    List<Member> members = clients.consumers().members(group);
    if (members.isEmpty()) {
      throw notOnline(group);
    }
    Map<String, Subscription> newest = new TreeMap<>();
    members.forEach(
        member ->
            member
                .subscriptions()
                .forEach(
                    (topic, each) ->
                        newest.merge(
                            topic,
                            each,
                            BinaryOperator.maxBy(
                                Comparator.comparingLong(Subscription::version)))));
    return new ConsumerGroup(members, newest);
  }

  public List<Client> producers(String group) {
    List<Client> members = clients.producers().members(group);
    if (members.isEmpty()) {
      throw new Refusal(Cause.FAILED, "the producer group[%s] not exist", group);
    }
    return members;
  }

  /** Those that subscribe to the topic, or have offsets in it. */
  public Set<String> groupsOf(String name) {
    Set<String> groups =
        new TreeSet<>(
            Sets.filter(
                clients.consumers().groups(),
                group -> clients.consumers().subscription(group, name).isPresent()));
    Topic topic = topics.find(name);
    if (topic != null) {
      groups.addAll(
          Maps.filterValues(offsets.groupsOf(topic), progress -> !progress.committed().isEmpty())
              .keySet());
    }
    return groups;
  }

  public Map<String, List<Client>> producersByGroup() {
    return Maps.toMap(new TreeSet<>(clients.producers().groups()), clients.producers()::members);
  }

  public long lastHeardAtMillis(Client client) {
    return clock.millis()
        - TimeUnit.NANOSECONDS.toMillis(clients.ticker().read() - client.heardAtNanos());
  }

  /** Those in which the group has offsets. */
  public List<String> topicsOf(String group) {
    return offsets.topicsOf(group).map(Topic::name).sorted().toList();
  }

  public Optional<Subscription> subscription(String group, String topic) {
    return clients.consumers().subscription(group, topic);
  }

  public Client member(String group, String clientId) {
    return clientsOf(group)
        .filter(each -> each.id().equals(clientId))
        .findFirst()
        .orElseThrow(
            () -> new Refusal(Cause.FAILED, "The Consumer <%s> <%s> not online", group, clientId));
  }

  /** The group's consumers with this id, or without one all. There is at least one. */
  public List<Client> members(String group, @Nullable String clientId) {
    List<Client> found =
        clientsOf(group)
            .filter(client -> Strings.isNullOrEmpty(clientId) || client.id().equals(clientId))
            .toList();
    if (found.isEmpty()) {
      throw new Refusal(
          Cause.FAILED, "no such consumer is online in the consumer group [%s]", group);
    }
    return found;
  }

  /** For having one consumer consume a message now. It may wait for the disk. */
  public Replay replay(String group, String clientId, String offsetId) {
    long logOffset =
        Host.logOffsetIn(offsetId)
            .orElseThrow(() -> Refusal.invalid("\"%s\" is not an offset message id", offsetId));
    ByteBuffer record = ByteBuffer.wrap(messages.recordAt(logOffset));
    Client client = member(group, clientId);
    String topic = BuiltInTopics.topicOf(new MessageRecord().at(record, 0));
    if (!client.session().mayConsume(topic)) {
      throw new Refusal(
          Cause.FORBIDDEN,
          "the consumer <%s> has no permission for Sub on Topic:%s",
          client.id(),
          topic);
    }
    return new Replay(client, record);
  }

  static Refusal notOnline(String group) {
    return new Refusal(Cause.GROUP_OFFLINE, "the consumer group[%s] not online", group);
  }

  private Stream<Client> clientsOf(String group) {
    return clients.consumers().members(group).stream().map(Member::client);
  }
}
