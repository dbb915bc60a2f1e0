package io.basaltmq.controller.protocol;

import java.util.List;
import java.util.Optional;

/**
 * What the controllers have agreed about the brokers of one name. It is also their stored format.
 *
 * @param version rises with every change
 * @param epoch rises with every election, and is 0 before the first
 * @param masterId the replica that was elected last, whether or not it still lives
 * @param setEpoch rises whenever the in-sync set is stated anew
 * @param inSync the replicas that have every confirmed record, the master among them
 * @param uncleanEpoch the last epoch whose master was not in sync, or 0
 */
public record ReplicaGroup(
    String cluster,
    String name,
    long version,
    int epoch,
    long masterId,
    int setEpoch,
    List<Long> inSync,
    int uncleanEpoch,
    List<Replica> replicas) {
  /** One store, known by the random token that it keeps. */
  public record Replica(long id, String token, String address) {}

  public static ReplicaGroup empty(String cluster, String name) {
    return new ReplicaGroup(cluster, name, 0, 0, 0, 0, List.of(), 0, List.of());
  }

  public Optional<Replica> withToken(String token) {
    return replicas.stream().filter(replica -> replica.token.equals(token)).findAny();
  }

  public Optional<Replica> withId(long id) {
    return replicas.stream().filter(replica -> replica.id == id).findAny();
  }

  public Optional<Replica> master() {
    return withId(masterId);
  }

  /** A controller that has lost its lead may still answer, with an older state. */
  public boolean precedes(ReplicaGroup other) {
    return epoch != other.epoch ? epoch < other.epoch : setEpoch < other.setEpoch;
  }

  public ReplicaGroup withReplicas(List<Replica> all) {
    return new ReplicaGroup(
        cluster, name, version + 1, epoch, masterId, setEpoch, inSync, uncleanEpoch, all);
  }

  public ReplicaGroup withInSync(List<Long> ids) {
    return new ReplicaGroup(
        cluster,
        name,
        version + 1,
        epoch,
        masterId,
        setEpoch + 1,
        ids.stream().distinct().sorted().toList(),
        uncleanEpoch,
        replicas);
  }

  /** The others are in sync again only once the new master waits for them. */
  public ReplicaGroup ledBy(long id, int newEpoch) {
    boolean clean = epoch == 0 || inSync.contains(id);
    return new ReplicaGroup(
        cluster,
        name,
        version + 1,
        newEpoch,
        id,
        setEpoch + 1,
        List.of(id),
        clean ? uncleanEpoch : newEpoch,
        replicas);
  }
}
