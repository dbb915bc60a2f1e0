/**
 * Finds messages other than by queue offset: {@link io.basaltmq.store.file.lookup.KeyLookup} by
 * key, and {@link io.basaltmq.store.file.lookup.OffsetLookup} by log offset and by time. Both may
 * wait for the disk.
 */
@NullMarked
package io.basaltmq.store.file.lookup;

import org.jspecify.annotations.NullMarked;
