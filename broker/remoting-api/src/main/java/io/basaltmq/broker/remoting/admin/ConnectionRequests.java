package io.basaltmq.broker.remoting.admin;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Maps;
import io.basaltmq.broker.core.admin.ClientAdmin;
import io.basaltmq.broker.core.client.Client;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.client.Subscription;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves the lists of {@link ClientAdmin} in RocketMQ's tables. */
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

  private final ClientAdmin clients;
  private final String brokerAddress;

  public ConnectionRequests(ClientAdmin clients, String brokerAddress) {
    this.clients = clients;
    this.brokerAddress = brokerAddress;
  }

  public void addTo(Routes routes, Executor admin) {
    Map.<Integer, Function<Command, Object>>of(
            RequestCode.CONSUMER_CONNECTIONS,
                request -> consumers(request.header(OfConsumers.class).consumerGroup),
            RequestCode.PRODUCER_CONNECTIONS,
                request ->
                    new ProducerGroup(
                        clients.producers(request.header(OfProducers.class).producerGroup).stream()
                            .map(ConnectionRequests::peer)
                            .toList()),
            RequestCode.ALL_PRODUCERS, request -> allProducers(),
            RequestCode.GROUPS_OF_TOPIC,
                request -> new GroupList(clients.groupsOf(request.header(OfTopic.class).topic)),
            RequestCode.TOPICS_OF_GROUP,
                request ->
                    new TopicList(
                        clients.topicsOf(request.header(OfGroup.class).group), brokerAddress),
            RequestCode.SUBSCRIPTION_OF_GROUP,
                request -> subscription(request.header(OfPair.class)))
        .forEach(
            (code, body) ->
                routes.onBlocking(
                    code,
                    admin,
                    (request, peer) -> Command.success().withJsonBody(body.apply(request))));
  }

  private ConsumerGroup consumers(String group) {
    ClientAdmin.ConsumerGroup online = clients.consumers(group);
    List<Member> members = online.members();
    Member latest = members.get(0);
    return new ConsumerGroup(
        members.stream().map(member -> peer(member.client())).toList(),
        Maps.transformValues(online.subscriptions(), Subscription::describe),
        latest.mode(),
        latest.broadcasting() ? "BROADCASTING" : "CLUSTERING",
        latest.start());
  }

  private ProducerTable allProducers() {
    return new ProducerTable(
        Maps.transformValues(
            clients.producersByGroup(), members -> members.stream().map(this::producer).toList()));
  }

  private Producer producer(Client client) {
    return new Producer(
        client.id(),
        "/" + client.address(),
        client.language(),
        client.version(),
        clients.lastHeardAtMillis(client));
  }

  private static Peer peer(Client client) {
    return new Peer(client.id(), client.address(), client.language(), client.version());
  }

  private Subscribed subscription(OfPair header) {
    return new Subscribed(
        header.group,
        header.topic,
        clients.subscription(header.group, header.topic).map(Subscription::describe).orElse(null));
  }
}
