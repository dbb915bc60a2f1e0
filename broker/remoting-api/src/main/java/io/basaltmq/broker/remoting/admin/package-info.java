/**
 * The requests of {@code mqadmin}, dashboards and slaves, with one {@code ...Requests} class for
 * each area. Each decodes, calls {@link io.basaltmq.broker.core.admin} and encodes. They are rare,
 * so they are read into plain records, and those that may block run on a pool.
 *
 * <p>What exists only in RocketMQ's terms is here alone: {@code MetadataTables}, {@code
 * RuntimeStats}, {@code RateRequests}, {@code SlaveRequests}, and the frames that {@code
 * ConsumerCalls} relays.
 */
@NullMarked
package io.basaltmq.broker.remoting.admin;

import org.jspecify.annotations.NullMarked;
