/**
 * The requests of {@code mqadmin}, dashboards and slaves, with one {@code ...Requests} class for
 * each area. They are rare, so they are read into plain records, and those that may block run on a
 * pool.
 *
 * <p>{@link io.basaltmq.broker.remoting.admin.OffsetMoves} resets and clones offsets, and {@link
 * io.basaltmq.broker.remoting.admin.ConsumerCalls} relays questions to consumers. {@code
 * MetadataTables}, {@code RuntimeStats} and {@code StoreStatus} describe the broker. {@code
 * EngineSetting} keeps an engine and its key in step.
 */
@NullMarked
package io.basaltmq.broker.remoting.admin;

import org.jspecify.annotations.NullMarked;
