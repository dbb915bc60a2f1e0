package io.basaltmq.controller;

import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.controller.protocol.BrokerHeartbeat.Standing;
import io.basaltmq.controller.protocol.ReplicaGroup;
import io.basaltmq.controller.protocol.ReplicaGroup.Replica;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Says who should lead a group. It changes nothing. */
record Elections(Liveness liveness, boolean allowsUnclean) {
  private record Candidate(long id, Standing standing) {}

  private static final Comparator<Candidate> BY_LOG =
      Comparator.comparingInt((Candidate one) -> one.standing.endEpoch())
          .thenComparingLong(one -> one.standing.logEnd());

  /** Each steady one has all that was confirmed. One that has restarted may have lost its tail. */
  private static final Comparator<Candidate> AMONG_IN_SYNC =
      Comparator.comparing((Candidate one) -> one.standing.steady())
          .thenComparing(
              one -> one.standing.steady() ? one.standing.priority() : 0,
              Comparator.<Integer>reverseOrder())
          .thenComparing(BY_LOG);

  /** The group under a new master, if it needs one and there is one. */
  Optional<ReplicaGroup> next(ReplicaGroup group) {
    // A broker heeds no epoch below its own, which it may have from controllers that were replaced.
    if (highestEpoch(group) <= group.epoch()
        && group.master().filter(master -> stillLeads(master, group)).isPresent()) {
      return Optional.empty();
    }
    return (group.epoch() == 0 ? first(group) : successor(group))
        .map(chosen -> elect(group, chosen.id));
  }

  /** The group under the master that an operator has named, or a refusal. */
  ReplicaGroup designate(ReplicaGroup group, long id) {
    if (living(group).noneMatch(candidate -> candidate.id == id)) {
      throw new Refusal(
          Cause.ELECTION_REFUSED, "%s has no living replica with the id %d", group.name(), id);
    }
    if (id == group.masterId()) {
      throw new Refusal(
          Cause.ELECTION_REFUSED, "replica %d is the master of %s already", id, group.name());
    }
    if (group.epoch() > 0 && !group.inSync().contains(id) && !allowsUnclean) {
      throw new Refusal(
          Cause.ELECTION_REFUSED,
          "replica %d of %s is not in sync, and enableElectUncleanMaster is false",
          id,
          group.name());
    }
    return elect(group, id);
  }

  /** One that has begun this epoch and no longer leads has restarted. An epoch is never resumed. */
  private boolean stillLeads(Replica master, ReplicaGroup group) {
    return liveness
        .ofLiving(master)
        .map(
            heartbeat ->
                heartbeat.standing().highestEpoch() < group.epoch()
                    || heartbeat.standing().leadingEpoch() == group.epoch())
        .orElseGet(() -> !liveness.isDead(master));
  }

  /**
   * A group with a past is one that the controllers have forgotten, so all of it is heard first.
   */
  private Optional<Candidate> first(ReplicaGroup group) {
    // A new, empty broker may be the first to speak for a group with a past.
    if (highestEpoch(group) > 0 ? !liveness.hasHeardAll(group) : !liveness.hasLedLongEnough()) {
      return Optional.empty();
    }
    return living(group)
        .filter(candidate -> candidate.standing.mayBegin())
        .max(
            Comparator.comparingInt((Candidate one) -> one.standing.leadingEpoch())
                .thenComparing(BY_LOG));
  }

  private Optional<Candidate> successor(ReplicaGroup group) {
    Optional<Candidate> inSync =
        living(group).filter(candidate -> group.inSync().contains(candidate.id)).max(AMONG_IN_SYNC);
    if (inSync.filter(best -> best.standing.steady()).isPresent()) {
      return inSync;
    }
    boolean betterMayCome =
        group.replicas().stream()
            .anyMatch(
                replica ->
                    group.inSync().contains(replica.id())
                        && liveness.ofLiving(replica).isEmpty()
                        && !liveness.isDead(replica));
    if (betterMayCome) {
      return Optional.empty();
    }
    return inSync.or(() -> living(group).filter(any -> allowsUnclean).max(BY_LOG));
  }

  private ReplicaGroup elect(ReplicaGroup group, long id) {
    return group.ledBy(id, Math.max(group.epoch(), highestEpoch(group)) + 1);
  }

  private int highestEpoch(ReplicaGroup group) {
    return living(group).mapToInt(candidate -> candidate.standing.highestEpoch()).max().orElse(0);
  }

  private Stream<Candidate> living(ReplicaGroup group) {
    return group.replicas().stream()
        .flatMap(
            replica ->
                liveness
                    .ofLiving(replica)
                    .map(heartbeat -> new Candidate(replica.id(), heartbeat.standing()))
                    .stream());
  }
}
