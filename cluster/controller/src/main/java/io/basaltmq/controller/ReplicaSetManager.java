package io.basaltmq.controller;

import com.google.common.base.Ticker;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.controller.protocol.BrokerHeartbeat;
import io.basaltmq.controller.protocol.ReplicaGroup;
import io.basaltmq.controller.protocol.ReplicaGroup.Replica;
import io.basaltmq.controller.protocol.SyncSetChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Keeps the groups, while this controller leads. Every method is for the controller's one thread.
 */
final class ReplicaSetManager {
  static final Duration ROUND_PERIOD = Duration.ofMillis(50);

  private static final Logger log = LoggerFactory.getLogger(ReplicaSetManager.class);

  /** How long a heartbeat is held, and so how often a broker is heard. */
  private static final Duration HOLD = Duration.ofMillis(250);

  private record Held(
      BrokerHeartbeat heartbeat, long sinceNanos, CompletableFuture<ReplicaGroup> reply) {}

  private final Consensus consensus;
  private final BooleanSupplier allowsUnclean;
  private final Ticker ticker;
  private final List<Held> held = new ArrayList<>();
  private Liveness liveness;
  private long term;
  private long lastRoundNanos;

  ReplicaSetManager(Consensus consensus, BooleanSupplier allowsUnclean, Ticker ticker) {
    this.consensus = consensus;
    this.allowsUnclean = allowsUnclean;
    this.ticker = ticker;
    this.liveness = new Liveness(ticker);
  }

  /** Registers the broker if need be. The result is its group, soon or once that has changed. */
  CompletableFuture<ReplicaGroup> hear(BrokerHeartbeat heartbeat, BooleanSupplier connected) {
    checkLeads();
    register(heartbeat);
    liveness.hear(heartbeat, connected);
    var waiting = new Held(heartbeat, ticker.read(), new CompletableFuture<>());
    held.add(waiting);
    if (group(heartbeat.name()).version() != heartbeat.knownVersion()) {
      runRound();
    }
    return waiting.reply;
  }

  /** Gives the group as it then stands, whether or not the wish still counted. */
  ReplicaGroup change(SyncSetChange request) {
    ReplicaGroup group = group(request.name());
    if (request.epoch() != group.epoch() || request.setEpoch() != group.setEpoch()) {
      return group;
    }
    if (!request.inSync().contains(group.masterId())
        || !request.inSync().stream().allMatch(id -> id != null && group.withId(id).isPresent())) {
      throw new Refusal(
          Cause.INVALID_REPLICA,
          "%s is not the master of %s with some of its replicas",
          request.inSync(),
          group.name());
    }
    ReplicaGroup changed = group.withInSync(request.inSync());
    consensus.replace(group, changed);
    log.info("The in-sync set of {} is {}", group.name(), changed.inSync());
    return changed;
  }

  ReplicaGroup designate(String name, long id) {
    ReplicaGroup group = group(name);
    ReplicaGroup elected = elections().designate(group, id);
    install(group, elected);
    answerHeld();
    return elected;
  }

  /** Forgets these replicas, or with none named the whole group. */
  void forget(String name, Set<Long> ids, boolean evenLiving) {
    ReplicaGroup group = group(name);
    List<Replica> leaving =
        group.replicas().stream()
            .filter(replica -> ids.isEmpty() || ids.contains(replica.id()))
            .toList();
    if (leaving.size() < ids.size() || ids.contains(group.masterId())) {
      throw new Refusal(
          Cause.BROKER_STILL_RUNS,
          "%s must be replicas of %s, and not its master %d",
          ids,
          name,
          group.masterId());
    }
    if (!evenLiving && !leaving.stream().allMatch(liveness::isDead)) {
      throw new Refusal(
          Cause.BROKER_STILL_RUNS, "a broker of %s that was named may still run", name);
    }
    consensus.replace(
        group,
        ids.isEmpty()
            ? null
            : group
                .withReplicas(
                    group.replicas().stream()
                        .filter(replica -> !leaving.contains(replica))
                        .toList())
                .withInSync(group.inSync().stream().filter(id -> !ids.contains(id)).toList()));
    leaving.forEach(liveness::forget);
  }

  /** The group, or a refusal if there is none or this controller does not lead. */
  ReplicaGroup group(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new Refusal(Cause.NO_SUCH_REPLICA_SET, "no broker named %s has registered", name));
  }

  Optional<ReplicaGroup> find(String name) {
    checkLeads();
    return Optional.ofNullable(consensus.groups().get(name));
  }

  boolean lives(Replica replica) {
    return liveness.ofLiving(replica).isPresent();
  }

  /** Elects where that is due, and answers the heartbeats that have waited enough. */
  void runRound() {
    try {
      checkLeads();
      long deafNanos = ticker.read() - lastRoundNanos;
      lastRoundNanos += deafNanos;
      if (deafNanos > HOLD.toNanos()) {
        liveness.excuse(deafNanos);
      }
      for (ReplicaGroup group : consensus.groups().values()) {
        elections().next(group).ifPresent(elected -> install(group, elected));
      }
      answerHeld();
    } catch (Refusal notLeading) {
      held.forEach(waiting -> waiting.reply.completeExceptionally(notLeading));
      held.clear();
    }
  }

  private void answerHeld() {
    held.removeIf(
        waiting -> {
          ReplicaGroup group = groupOf(waiting.heartbeat);
          boolean due =
              group.version() != waiting.heartbeat.knownVersion()
                  || ticker.read() - waiting.sinceNanos >= HOLD.toNanos();
          return due && waiting.reply.complete(group);
        });
  }

  private Elections elections() {
    return new Elections(liveness, allowsUnclean.getAsBoolean());
  }

  private void install(ReplicaGroup before, ReplicaGroup elected) {
    consensus.replace(before, elected);
    log.atLevel(elected.uncleanEpoch() == elected.epoch() ? Level.ERROR : Level.INFO)
        .log(
            "Replica {} at {} is the master of {} in epoch {}. In sync were {}.",
            elected.masterId(),
            elected.master().orElseThrow().address(),
            elected.name(),
            elected.epoch(),
            before.inSync());
  }

  private void register(BrokerHeartbeat heartbeat) {
    ReplicaGroup group = groupOf(heartbeat);
    new ReplicaAdmission(liveness, consensus.groups().size())
        .admit(group, heartbeat)
        .ifPresent(
            joined -> {
              consensus.replace(group, joined);
              log.info(
                  "The broker at {} is replica {} of {}",
                  heartbeat.address(),
                  joined.withToken(heartbeat.token()).orElseThrow().id(),
                  group.name());
            });
  }

  private ReplicaGroup groupOf(BrokerHeartbeat heartbeat) {
    return consensus
        .groups()
        .getOrDefault(heartbeat.name(), ReplicaGroup.empty(heartbeat.cluster(), heartbeat.name()));
  }

  private void checkLeads() {
    long now = consensus.leadingTerm();
    if (now == 0) {
      throw new Refusal(Cause.NOT_LEADER, "this controller does not lead");
    }
    if (now != term) {
      log.info("This controller leads, in term {}", now);
      term = now;
      liveness = new Liveness(ticker);
      lastRoundNanos = ticker.read();
    }
  }
}
