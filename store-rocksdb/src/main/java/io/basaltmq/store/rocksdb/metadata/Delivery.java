package io.basaltmq.store.rocksdb.metadata;

/**
 * A message that a group has popped and not acknowledged.
 *
 * @param popTime what its handle must state. No two deliveries of a message share one.
 * @param attempts how often it has been delivered
 */
public record Delivery(long offset, long popTime, long visibleAt, int attempts) {}
