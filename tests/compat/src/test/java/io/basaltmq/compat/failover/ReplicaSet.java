package io.basaltmq.compat.failover;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONArray;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** Controllers and the replicas of one broker name, which reach each other through relays. */
final class ReplicaSet {
  /** What the controllers' leader says. */
  record State(Server leader, Server master, int epoch, Set<Server> inSync) {}

  private static final int ASKING_MILLIS = 1_000;

  final Server nameServer;
  final List<Server> controllers = new ArrayList<>();
  final List<Server> brokers = new ArrayList<>();

  private final Rig rig;
  private final Map<String, Server> byAdvertisedAddress = new HashMap<>();
  private final Map<Long, Server> byReplicaId = new ConcurrentHashMap<>();
  private final Set<Server> isolated = ConcurrentHashMap.newKeySet();

  /** Only the name server runs at first. */
  ReplicaSet(Rig rig, int controllerCount, int brokerCount, ServerSpec broker) {
    this.rig = rig;
    nameServer = rig.start(Specs.nameServer(Product.BASALT));
    for (int i = 0; i < controllerCount; i++) {
      controllers.add(rig.prepare(Specs.controller().with("controllerDLegerSelfId", "n" + i)));
    }
    for (Server controller : controllers) {
      String peers = joined(to -> "n" + controllers.indexOf(to) + "-" + route(controller, to));
      controller.change(spec -> spec.with("controllerDLegerPeers", peers));
    }
    for (int i = 0; i < brokerCount; i++) {
      brokers.add(prepareBroker(broker));
    }
  }

  private Server prepareBroker(ServerSpec common) {
    Server broker = rig.prepare(common, nameServer);
    int outer = Ports.reserve();
    // Clients are never cut off, so that they go on trying a master that has been deposed.
    rig.own(new Relay(outer, broker.port(), any -> false));
    rig.own(
        new Relay(
            outer + 1,
            broker.port() + 1,
            greeting -> isolated.contains(broker) || isIsolatedReplica(greeting)));
    byAdvertisedAddress.put(Ports.address(outer), broker);
    String controllerAddresses = joined(to -> route(broker, to));
    broker.change(
        spec ->
            spec.with(
                Map.of(
                    "brokerName",
                    Rig.BROKER,
                    "enableControllerMode",
                    true,
                    "controllerAddr",
                    controllerAddresses,
                    "basaltAdvertisedAddress",
                    Ports.address(outer),
                    "slaveReadEnable",
                    true)));
    return broker;
  }

  /** A replica's first word holds its id, inverted, in the lower half. */
  private boolean isIsolatedReplica(long greeting) {
    Server replica = byReplicaId.get(~greeting & 0xFFFF_FFFFL);
    return replica != null && isolated.contains(replica);
  }

  private String route(Server from, Server to) {
    return from.equals(to)
        ? to.address()
        : rig.own(
                new Relay(
                    Ports.reserve(),
                    to.port(),
                    any -> isolated.contains(from) || isolated.contains(to)))
            .address();
  }

  private String joined(Function<Server, String> ofController) {
    return controllers.stream().map(ofController).collect(Collectors.joining(";"));
  }

  /** Starts all, and waits until every broker is in sync. */
  State start() {
    List<ChildProcess> launched =
        Stream.concat(controllers.stream(), brokers.stream()).map(Server::launch).toList();
    launched.forEach(process -> process.awaitOutput(Server.READY));
    return awaitInSync(brokers.size());
  }

  /** Cuts it off from every other broker and controller. */
  void isolate(Server server) {
    isolated.add(server);
  }

  void mend(Server server) {
    isolated.remove(server);
  }

  /** Waits until the master serves with at least this many in sync. */
  State awaitInSync(int count) {
    return await(state -> state.inSync.size() >= count && isMaster(state.master));
  }

  /** Waits until a master of a later epoch serves. */
  State awaitSuccessor(State before) {
    return await(state -> state.epoch > before.epoch && isMaster(state.master));
  }

  State await(Predicate<State> wanted) {
    var found = new AtomicReference<State>();
    eventually(
        () -> {
          found.set(
              controllers.stream()
                  .flatMap(controller -> ask(controller).stream())
                  .findFirst()
                  .orElse(null));
          assertThat(found.get()).isNotNull().matches(wanted);
        });
    return found.get();
  }

  State state() {
    return await(any -> true);
  }

  /** The brokers other than the master. */
  List<Server> replicas(State state) {
    return brokers.stream().filter(broker -> !broker.equals(state.master)).toList();
  }

  /** Whether it takes the requests that only a master does. */
  static boolean isMaster(Server broker) {
    return tryCall(broker, Request.of(RequestCode.GET_BROKER_CONFIG))
        .filter(reply -> reply.text().contains("brokerRole=SYNC_MASTER"))
        .isPresent();
  }

  private Optional<State> ask(Server controller) {
    return tryCall(
            controller,
            Request.of(RequestCode.CONTROLLER_GET_SYNC_STATE_DATA).body("[\"" + Rig.BROKER + "\"]"))
        .filter(reply -> reply.code() == ResponseCode.SUCCESS)
        .map(reply -> reply.json().getJSONObject("replicasInfoTable").getJSONObject(Rig.BROKER))
        .filter(group -> group.getIntValue("masterEpoch") > 0)
        .map(
            group -> {
              membersIn(group.getJSONArray("notInSyncReplicas"));
              return new State(
                  controller,
                  byAdvertisedAddress.get(group.getString("masterAddress")),
                  group.getIntValue("masterEpoch"),
                  membersIn(group.getJSONArray("inSyncReplicas")));
            });
  }

  @CanIgnoreReturnValue
  private Set<Server> membersIn(JSONArray listed) {
    Set<Server> members = new HashSet<>();
    for (int i = 0; i < listed.size(); i++) {
      Server broker = byAdvertisedAddress.get(listed.getJSONObject(i).getString("brokerAddress"));
      byReplicaId.put(listed.getJSONObject(i).getLongValue("brokerId"), broker);
      members.add(broker);
    }
    return members;
  }

  /** Empty if the server is down or does not answer soon. */
  static Optional<Frame> tryCall(Server server, Request request) {
    try (Wire wire = impatientWire(server)) {
      return Optional.of(wire.call(request));
    } catch (IOException | UncheckedIOException silent) {
      return Optional.empty();
    }
  }

  static Wire impatientWire(Server server) throws IOException {
    var socket = new Socket();
    socket.connect(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()), ASKING_MILLIS);
    var wire = new Wire(socket);
    socket.setSoTimeout(ASKING_MILLIS);
    return wire;
  }
}
