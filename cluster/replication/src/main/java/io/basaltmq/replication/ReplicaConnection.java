package io.basaltmq.replication;

/** One connection of a replica, as its master sees it. */
interface ReplicaConnection {
  /** The end of what it has acknowledged of the bytes that were sent to it, or 0. */
  long copied();

  boolean isOpen();
}
