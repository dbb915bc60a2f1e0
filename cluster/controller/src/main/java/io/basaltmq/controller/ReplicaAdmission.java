package io.basaltmq.controller;

import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.controller.protocol.BrokerHeartbeat;
import io.basaltmq.controller.protocol.ReplicaGroup;
import io.basaltmq.controller.protocol.ReplicaGroup.Replica;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Says whether a broker may join a group, and under which id. It changes nothing. */
record ReplicaAdmission(Liveness liveness, int groupCount) {
  private static final int GROUPS_MAX = 4096;
  private static final int REPLICAS_MAX = 32;
  private static final int TEXT_CHARS_MAX = 255;

  /** The group with this broker, unless that is in it at this address. Or a refusal. */
  Optional<ReplicaGroup> admit(ReplicaGroup group, BrokerHeartbeat heartbeat) {
    Optional<Replica> known = group.withToken(heartbeat.token());
    if (known.filter(replica -> replica.address().equals(heartbeat.address())).isPresent()) {
      return Optional.empty();
    }
    known.ifPresentOrElse(this::checkHasMoved, () -> checkRoom(group));
    if (!group.cluster().equals(heartbeat.cluster())) {
      throw new Refusal(
          Cause.INVALID_REPLICA,
          "the name %s is taken in the cluster %s",
          group.name(),
          group.cluster());
    }
    if (Stream.of(heartbeat.cluster(), heartbeat.name(), heartbeat.token(), heartbeat.address())
        .anyMatch(text -> text.isEmpty() || text.length() > TEXT_CHARS_MAX)) {
      throw Refusal.invalid(
          "a name, token or address must have 1 to %d characters", TEXT_CHARS_MAX);
    }
    long id = known.map(Replica::id).orElseGet(() -> freeId(group, heartbeat.lastId()));
    return Optional.of(
        group.withReplicas(
            Stream.concat(
                    group.replicas().stream().filter(other -> other.id() != id),
                    Stream.of(new Replica(id, heartbeat.token(), heartbeat.address())))
                .sorted(Comparator.comparingLong(Replica::id))
                .toList()));
  }

  private void checkHasMoved(Replica known) {
    if (!liveness.isDead(known)) {
      throw new Refusal(
          Cause.INVALID_REPLICA,
          "replica %d may still run at %s. If this store is a copy of that one, delete the line with the token from its config/basalt-replica.",
          known.id(),
          known.address());
    }
  }

  private void checkRoom(ReplicaGroup group) {
    if (group.replicas().size() >= REPLICAS_MAX
        || (group.version() == 0 && groupCount >= GROUPS_MAX)) {
      throw new Refusal(
          Cause.INVALID_REPLICA,
          "a controller keeps %d broker names with %d replicas each: make room with mqadmin cleanBrokerMetadata",
          GROUPS_MAX,
          REPLICAS_MAX);
    }
  }

  private static long freeId(ReplicaGroup group, long wished) {
    return wished > 0 && wished <= Short.MAX_VALUE && group.withId(wished).isEmpty()
        ? wished
        : group.replicas().stream().mapToLong(Replica::id).max().orElse(0) + 1;
  }
}
