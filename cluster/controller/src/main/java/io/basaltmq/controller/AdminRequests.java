package io.basaltmq.controller;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Longs;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.controller.protocol.ReplicaGroup;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Serves {@code mqadmin}, in RocketMQ's forms. */
final class AdminRequests {
  /** What RocketMQ's brokers ask of a controller. */
  private static final int[] OF_STOCK_BROKERS = {904, 1001, 1003, 1004, 1012, 1013};

  private record Status(
      String group,
      String controllerLeaderId,
      String controllerLeaderAddress,
      boolean isLeader,
      String peers) {}

  private record Member(String brokerName, long brokerId, String brokerAddress, boolean alive) {}

  private record SyncState(
      long masterBrokerId,
      String masterAddress,
      int masterEpoch,
      int syncStateSetEpoch,
      List<Member> inSyncReplicas,
      List<Member> notInSyncReplicas) {}

  private record Designation(String brokerName, long brokerId) {}

  private record Elected(
      long masterBrokerId, String masterAddress, int masterEpoch, int syncStateSetEpoch) {}

  private record Addresses(String cluster, String brokerName, Map<Long, String> brokerAddrs) {}

  private record Cleaning(
      String brokerName,
      @Nullable String brokerControllerIdsToClean,
      boolean isCleanLivingBroker) {}

  private final Consensus.Settings settings;
  private final Consensus consensus;
  private final ReplicaSetManager manager;

  AdminRequests(Consensus.Settings settings, Consensus consensus, ReplicaSetManager manager) {
    this.settings = settings;
    this.consensus = consensus;
    this.manager = manager;
  }

  void addTo(Routes routes, Executor managerThread) {
    routes.on(RequestCode.CONTROLLER_STATUS, (request, peer) -> status());
    routes.onBlocking(
        RequestCode.SYNC_STATE,
        managerThread,
        (request, peer) -> syncStates(request.jsonBody(String[].class)));
    routes.onBlocking(
        RequestCode.ELECT_MASTER,
        managerThread,
        (request, peer) -> elect(request.header(Designation.class)));
    routes.onBlocking(
        RequestCode.FORGET_BROKERS,
        managerThread,
        (request, peer) -> forget(request.header(Cleaning.class)));
    routes.inPlace(
        connection ->
            (request, peer) -> {
              throw Refusal.unsupported("RocketMQ's brokers in controller mode");
            },
        OF_STOCK_BROKERS);
  }

  private Command status() {
    Map<String, HostAndPort> peers = settings.peers().addresses();
    String leader =
        consensus
            .leaderId()
            .orElseThrow(
                () ->
                    new Refusal(
                        Cause.NOT_LEADER,
                        "the controllers have no leader: most of %s must run",
                        settings.peers()));
    return Command.success()
        .withHeader(
            new Status(
                settings.group(),
                leader,
                String.valueOf(peers.get(leader)),
                consensus.leadingTerm() > 0,
                Joiner.on(';').withKeyValueSeparator(':').join(peers)));
  }

  /** A cluster may also have brokers that are not in controller mode, which are left out. */
  private Command syncStates(String[] names) {
    Map<String, SyncState> table = new TreeMap<>();
    for (String name : names) {
      (names.length == 1
              ? Optional.of(manager.group(String.valueOf(name)))
              : manager.find(String.valueOf(name)))
          .ifPresent(
              group ->
                  table.put(
                      name,
                      new SyncState(
                          group.masterId(),
                          masterAddress(group),
                          group.epoch(),
                          group.setEpoch(),
                          members(group, true),
                          members(group, false))));
    }
    return Command.success().withJsonBody(Map.of("replicasInfoTable", table));
  }

  private List<Member> members(ReplicaGroup group, boolean inSync) {
    return group.replicas().stream()
        .filter(replica -> group.inSync().contains(replica.id()) == inSync)
        .map(
            replica ->
                new Member(group.name(), replica.id(), replica.address(), manager.lives(replica)))
        .toList();
  }

  private Command elect(Designation request) {
    ReplicaGroup group = manager.designate(request.brokerName, request.brokerId);
    Map<Long, String> addresses = new TreeMap<>();
    group.replicas().forEach(replica -> addresses.put(replica.id(), replica.address()));
    return Command.success()
        .withHeader(
            new Elected(group.masterId(), masterAddress(group), group.epoch(), group.setEpoch()))
        .withJsonBody(new Addresses(group.cluster(), group.name(), addresses));
  }

  private Command forget(Cleaning request) {
    Set<Long> ids =
        ValueType.items(Strings.nullToEmpty(request.brokerControllerIdsToClean))
            .map(
                text ->
                    Optional.ofNullable(Longs.tryParse(text))
                        .orElseThrow(() -> Refusal.invalid("\"%s\" is not a broker id", text)))
            .collect(Collectors.toSet());
    manager.forget(request.brokerName, ids, request.isCleanLivingBroker);
    return Command.success();
  }

  private static String masterAddress(ReplicaGroup group) {
    return group.master().map(ReplicaGroup.Replica::address).orElse("");
  }
}
