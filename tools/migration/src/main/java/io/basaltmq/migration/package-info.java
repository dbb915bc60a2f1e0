/**
 * Takes over a store that RocketMQ wrote, in two steps.
 *
 * <p>{@link io.basaltmq.migration.StockStore} reads the files beside RocketMQ's log, and names what
 * cannot be carried. Its tables go into our metadata, which is all that a slave needs.
 *
 * <p>A master then runs the {@link io.basaltmq.migration.Import}. A {@link
 * io.basaltmq.migration.LogScan} of the log finds what is still pending, since each delivery and
 * verdict is a later record, and the import appends that as our own records. A marker ends it, and
 * until then it may be repeated. A {@link io.basaltmq.migration.DryRun} only counts.
 *
 * <p>{@code StockTables} and {@code StockQueues} read those files. {@code PendingTimers}, {@code
 * OpenHalves} and {@code PoppedMessages} each follow one kind of record for the survey, and {@code
 * TopicPlan} settles which topics exist. {@code StockUsers} and {@code PlainAccounts} read RocketMQ
 * 5's and 4's users.
 */
@NullMarked
package io.basaltmq.migration;

import org.jspecify.annotations.NullMarked;
