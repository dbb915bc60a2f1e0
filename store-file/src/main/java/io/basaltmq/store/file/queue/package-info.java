/**
 * Queues as readers and the writer see them. A {@link io.basaltmq.store.file.queue.LiveQueue} is
 * its newest entries, the tail, in memory, in front of the rest in a {@link
 * io.basaltmq.store.file.queue.QueueIndex}. {@link io.basaltmq.store.file.queue.Queues} holds them
 * all and bounds the tails' total size.
 *
 * <p>Invariant: an entry leaves the tail only after the index has committed it.
 */
@NullMarked
package io.basaltmq.store.file.queue;

import org.jspecify.annotations.NullMarked;
