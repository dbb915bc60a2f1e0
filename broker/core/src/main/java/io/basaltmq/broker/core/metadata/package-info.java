/**
 * Topics, groups and consumer offsets, held in memory. A change to {@link
 * io.basaltmq.broker.core.metadata.Topics} or {@link io.basaltmq.broker.core.metadata.Groups} is a
 * marker in the log first, so their changing methods block; event loops ask {@link
 * io.basaltmq.broker.core.metadata.AutoCreation} instead. {@link
 * io.basaltmq.broker.core.metadata.ConsumerOffsets} are saved on an interval, and not logged. A
 * {@link io.basaltmq.broker.core.metadata.TopicPolicy} holds what a topic's settings decide.
 *
 * <p>Markers go through the {@code MetadataLog}, as do the {@code UserMarkers}, and the {@code
 * MetadataCarrier} states them again before they expire. A slave appends none, and follows the rows
 * that its master's leave. {@code ForeignTables} makes such rows of RocketMQ's tables.
 */
@NullMarked
package io.basaltmq.broker.core.metadata;

import org.jspecify.annotations.NullMarked;
