/**
 * What an operator asks of a broker, as typed calls that any API can make. Most may block, so call
 * them on a pool.
 *
 * <p>{@code TopicAdmin}, {@code GroupAdmin} and {@code OffsetAdmin} change things, and ask the role
 * first. The {@code ...Reports} classes, {@code GroupDetails}, {@code ClientAdmin}, {@code
 * MessageLookup}, {@code StoreStatus} and {@code BackupReads} only read. {@code EngineSetting}
 * keeps an engine and its key in step.
 *
 * <p>The records of {@code Overview} and {@code BrokerStatus} are written as JSON for {@code
 * bin/basalt} and the console, so their names are a promise.
 */
@NullMarked
package io.basaltmq.broker.core.admin;

import org.jspecify.annotations.NullMarked;
