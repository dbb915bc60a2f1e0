package io.basaltmq.namesrv;

import io.basaltmq.namesrv.protocol.BrokerIdentity;
import io.basaltmq.namesrv.protocol.DataVersion;
import io.basaltmq.namesrv.protocol.RegisterBrokerHeader;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.Routes;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** What brokers ask: to join, to stay and to leave. */
final class BrokerRequests {
  private record MasterHeader(String masterAddr, String haServerAddr) {}

  private record TopicHeader(String topic) {}

  private record HeartbeatHeader(String brokerName, String brokerAddr) {}

  private record ChangedHeader(boolean changed) {}

  private record GroupHeader(String clusterName, String brokerName) {}

  private record Group(Map<Long, String> brokerAddrs, String brokerName, String cluster) {}

  private record GroupBody(Group brokerMemberGroup) {}

  private final Registry registry;
  private final KvConfig kv;
  private final Supplier<Boolean> sendOrderConfig;
  private final Set<Connection> watched = ConcurrentHashMap.newKeySet();

  BrokerRequests(Registry registry, KvConfig kv, Supplier<Boolean> sendOrderConfig) {
    this.registry = registry;
    this.kv = kv;
    this.sendOrderConfig = sendOrderConfig;
  }

  /** Changes go to one thread: a large body delays no route, and they keep their order. */
  void addTo(Routes routes, Executor changes) {
    routes.limitBody(Frame.BYTES_MAX, RequestCode.REGISTER_BROKER);
    routes.onBlocking(RequestCode.REGISTER_BROKER, changes, this::register);
    routes.onBlocking(RequestCode.UNREGISTER_BROKER, changes, (request, c) -> unregister(request));
    routes.onBlocking(RequestCode.REGISTER_TOPIC, changes, (request, c) -> putTopic(request));
    routes.on(RequestCode.COMPARE_DATA_VERSION, (request, c) -> compareVersion(request));
    routes.on(RequestCode.BROKER_HEARTBEAT, (request, c) -> heartbeat(request));
    routes.on(RequestCode.BROKER_MEMBER_GROUP, (request, c) -> group(request));
  }

  private Command register(Command request, Connection connection) {
    RegisterBrokerHeader header = request.header(RegisterBrokerHeader.class);
    Registry.Registered registered =
        registry.register(header, RegistrationBodies.read(header, request.body()), connection);
    watch(connection);

    Command reply = Command.of(ResponseCode.SUCCESS, registered.remark());
    Optional<Member> master = registered.master();
    if (master.isPresent()) {
      reply =
          reply.withHeader(
              new MasterHeader(master.get().address(), master.get().header().haServerAddr()));
    }
    return kv.table(KvConfig.ORDER_NAMESPACE)
        .filter(table -> sendOrderConfig.get())
        .map(reply::withJsonBody)
        .orElse(reply);
  }

  /** Called after registering, so that a close at any moment is followed by a drop. */
  private void watch(Connection connection) {
    if (watched.add(connection)) {
      connection.onClose(
          () -> {
            watched.remove(connection);
            registry.dropUsersOf(connection);
          });
    }
  }

  private Command unregister(Command request) {
    BrokerIdentity broker = request.header(BrokerIdentity.class);
    registry.unregister(broker.brokerName(), broker.brokerAddr());
    return Command.success();
  }

  private Command putTopic(Command request) {
    registry.putTopic(
        request.header(TopicHeader.class).topic(), request.jsonBody(TopicRoute.class).queueDatas());
    return Command.success();
  }

  private Command compareVersion(Command request) {
    BrokerIdentity broker = request.header(BrokerIdentity.class);
    DataVersion theirs = request.jsonBody(DataVersion.class);
    Optional<DataVersion> ours = registry.hear(broker.brokerName(), broker.brokerAddr());
    Command reply =
        Command.success().withHeader(new ChangedHeader(!ours.equals(Optional.of(theirs))));
    return ours.map(reply::withJsonBody).orElse(reply);
  }

  private Command heartbeat(Command request) {
    HeartbeatHeader broker = request.header(HeartbeatHeader.class);
    registry.hear(broker.brokerName(), broker.brokerAddr());
    return Command.success();
  }

  private Command group(Command request) {
    GroupHeader asked = request.header(GroupHeader.class);
    var group =
        new Group(registry.addresses(asked.brokerName()), asked.brokerName(), asked.clusterName());
    return Command.success().withJsonBody(new GroupBody(group));
  }
}
