package io.basaltmq.store.file.engine;

import org.jspecify.annotations.Nullable;

/**
 * What becomes of one row.
 *
 * @param before the stored row, for an engine that needs it, or null
 * @param after null to remove the row, which need not exist
 */
public record RowChange<K, R>(K key, @Nullable R before, @Nullable R after) {}
