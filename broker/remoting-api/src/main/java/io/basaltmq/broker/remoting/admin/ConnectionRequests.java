package io.basaltmq.broker.remoting.admin;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.basaltmq.broker.core.client.Client;
import io.basaltmq.broker.core.client.Clients;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.client.Subscription;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells who is connected, and who consumes what. */
public final class ConnectionRequests {
  private record OfConsumers(String consumerGroup) {}

  private record OfProducers(String producerGroup) {}

  private record OfGroup(String group) {}

  private record OfTopic(String topic) {}

  private record OfPair(String group, String topic) {}

  private record Peer(String clientId, String clientAddr, String language, int version) {}

  private record ConsumerGroup(
      List<Peer> connectionSet,
      Map<String, Subscription.Description> subscriptionTable,
      Member.Mode consumeType,
      String messageModel,
      Member.Start consumeFromWhere) {}

  private record ProducerGroup(List<Peer> connectionSet) {}

  private record Producer(
      String clientId,
      @JsonProperty("remoteIP") String remoteAddress,
      String language,
      int version,
      long lastUpdateTimestamp) {}

  private record ProducerTable(Map<String, List<Producer>> data) {}

  private record GroupList(Set<String> groupList) {}

  private record TopicList(List<String> topicList, String brokerAddr) {}

  private record Subscribed(
      String group, String topic, Subscription.@Nullable Description subscriptionData) {}

  private final Clients clients;
  private final Topics topics;
  private final ConsumerOffsets offsets;
  private final String brokerAddress;
  private final InstantSource clock;

  public ConnectionRequests(
      Clients clients,
      Topics topics,
      ConsumerOffsets offsets,
      String brokerAddress,
      InstantSource clock) {
    this.clients = clients;
    this.topics = topics;
    this.offsets = offsets;
    this.brokerAddress = brokerAddress;
    this.clock = clock;
  }

  public void addTo(Routes routes, Executor admin) {
    Map.<Integer, Function<Command, Object>>of(
            RequestCode.CONSUMER_CONNECTIONS,
                request -> consumers(request.header(OfConsumers.class).consumerGroup),
            RequestCode.PRODUCER_CONNECTIONS,
                request -> producers(request.header(OfProducers.class).producerGroup),
            RequestCode.ALL_PRODUCERS, request -> allProducers(),
            RequestCode.GROUPS_OF_TOPIC, request -> groupsOf(request.header(OfTopic.class).topic),
            RequestCode.TOPICS_OF_GROUP, request -> topicsOf(request.header(OfGroup.class).group),
            RequestCode.SUBSCRIPTION_OF_GROUP,
                request -> subscription(request.header(OfPair.class)))
        .forEach(
            (code, body) ->
                routes.onBlocking(
                    code,
                    admin,
                    (request, peer) -> Command.success().withJsonBody(body.apply(request))));
  }

  static Refusal notOnline(String group) {
    return new Refusal(Cause.GROUP_OFFLINE, "the consumer group[%s] not online", group);
  }

  private ConsumerGroup consumers(String group) {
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
    Member latest = members.get(0);
    return new ConsumerGroup(
        members.stream().map(member -> peer(member.client())).toList(),
        Maps.transformValues(newest, Subscription::describe),
        latest.mode(),
        latest.broadcasting() ? "BROADCASTING" : "CLUSTERING",
        latest.start());
  }

  private ProducerGroup producers(String group) {
    List<Client> members = clients.producers().members(group);
    if (members.isEmpty()) {
      throw new Refusal(Cause.FAILED, "the producer group[%s] not exist", group);
    }
    return new ProducerGroup(members.stream().map(ConnectionRequests::peer).toList());
  }

  private ProducerTable allProducers() {
    return new ProducerTable(
        Maps.toMap(
            new TreeSet<>(clients.producers().groups()),
            group -> clients.producers().members(group).stream().map(this::producer).toList()));
  }

  private Producer producer(Client client) {
    long silentMillis =
        TimeUnit.NANOSECONDS.toMillis(clients.ticker().read() - client.heardAtNanos());
    return new Producer(
        client.id(),
        "/" + client.address(),
        client.language(),
        client.version(),
        clock.millis() - silentMillis);
  }

  private static Peer peer(Client client) {
    return new Peer(client.id(), client.address(), client.language(), client.version());
  }

  private GroupList groupsOf(String name) {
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
    return new GroupList(groups);
  }

  private TopicList topicsOf(String group) {
    return new TopicList(offsets.topicsOf(group).map(Topic::name).sorted().toList(), brokerAddress);
  }

  private Subscribed subscription(OfPair header) {
    return new Subscribed(
        header.group,
        header.topic,
        clients
            .consumers()
            .subscription(header.group, header.topic)
            .map(Subscription::describe)
            .orElse(null));
  }
}
