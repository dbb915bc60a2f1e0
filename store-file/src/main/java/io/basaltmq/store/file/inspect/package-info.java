/**
 * Looks into a store without opening it, so also while a broker runs. {@link
 * io.basaltmq.store.file.inspect.StoreFormat} reads the files that describe the log, and {@link
 * io.basaltmq.store.file.inspect.LogCheck} checks what a {@link io.basaltmq.store.file.log.LogWalk}
 * finds in it.
 *
 * <p>Invariant: nothing here creates, changes or locks a file.
 */
@NullMarked
package io.basaltmq.store.file.inspect;

import org.jspecify.annotations.NullMarked;
