/**
 * Topics, groups and consumer offsets, held in memory. A change to {@link
 * io.basaltmq.broker.metadata.Topics} or {@link io.basaltmq.broker.metadata.Groups} is a marker in
 * the log first, so their changing methods block; event loops ask {@link
 * io.basaltmq.broker.metadata.AutoCreation} instead. {@link
 * io.basaltmq.broker.metadata.ConsumerOffsets} are saved on an interval, and not logged.
 */
@NullMarked
package io.basaltmq.broker.metadata;

import org.jspecify.annotations.NullMarked;
