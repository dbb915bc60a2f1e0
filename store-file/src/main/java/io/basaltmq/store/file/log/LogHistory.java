package io.basaltmq.store.file.log;

/**
 * What is known of a log before it is opened.
 *
 * @param knownDurable an offset up to which the log was once flushed
 * @param openedByRocketMq whether RocketMQ has run on the store, so that a record without our
 *     checksum may be one of its own rather than a torn one
 */
public record LogHistory(long knownDurable, boolean openedByRocketMq) {}
