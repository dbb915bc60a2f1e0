/**
 * What outlives the log. {@link io.basaltmq.store.rocksdb.metadata.MetadataStore} is the snapshot
 * of the topic and group markers, and the only home of consumer offsets.
 */
@NullMarked
package io.basaltmq.store.rocksdb.metadata;

import org.jspecify.annotations.NullMarked;
