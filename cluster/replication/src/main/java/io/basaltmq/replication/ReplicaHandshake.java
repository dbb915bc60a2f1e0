package io.basaltmq.replication;

/**
 * A replica's first word under automatic failover. It is negative, which no offset is. The id of
 * one that only learns is 0.
 */
record ReplicaHandshake(int epoch, long replicaId) {
  static ReplicaHandshake decode(long word) {
    return new ReplicaHandshake((int) (~word >>> Integer.SIZE), ~word & 0xFFFF_FFFFL);
  }

  long encode() {
    return ~((long) epoch << Integer.SIZE | replicaId);
  }
}
