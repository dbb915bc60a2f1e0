/**
 * RocketMQ's message record, byte for byte. {@link io.basaltmq.common.message.MessageRecord} draws
 * the layout and reads it in place, {@link io.basaltmq.common.message.RecordEncoder} writes it, and
 * {@link io.basaltmq.common.message.PropertyCursor} walks its properties without building a map.
 * {@link io.basaltmq.common.message.Names} says which topic and group names are legal.
 */
@NullMarked
package io.basaltmq.common.message;

import org.jspecify.annotations.NullMarked;
