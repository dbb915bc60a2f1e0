/**
 * The one way into the log. Any thread fills an {@link io.basaltmq.store.file.write.AppendBatch}
 * and hands it to the {@link io.basaltmq.store.file.write.AppendRing}. The {@link
 * io.basaltmq.store.file.write.LogWriter} gives its records their offsets, writes and publishes
 * them. The batch is then complete, or waits among the {@link io.basaltmq.store.file.write.Waiters}
 * for the {@link io.basaltmq.store.file.write.Flusher}.
 *
 * <p>Invariant: an offset is seen by nobody until its record is in the log.
 */
@NullMarked
package io.basaltmq.store.file.write;

import org.jspecify.annotations.NullMarked;
