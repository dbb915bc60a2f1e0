/**
 * The keys of {@code broker.conf}. Each {@code ...Keys} class declares those of one area, and
 * {@link io.basaltmq.broker.server.config.BrokerKeys} also gathers all into the schema. {@code
 * OtherStockKeys} lists those of RocketMQ's that are not honoured. {@code BrokerValues} and {@code
 * DelayLevels} read the values that only a broker has.
 */
@NullMarked
package io.basaltmq.broker.server.config;

import org.jspecify.annotations.NullMarked;
