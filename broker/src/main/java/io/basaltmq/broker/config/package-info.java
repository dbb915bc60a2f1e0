/**
 * The keys of {@code broker.conf}. {@link io.basaltmq.broker.config.BrokerKeys} declares those that
 * are honoured, with {@code StoreKeys} and {@code PendingKeys}, and {@link
 * io.basaltmq.broker.config.OtherStockKeys} the rest of RocketMQ's.
 */
@NullMarked
package io.basaltmq.broker.config;

import org.jspecify.annotations.NullMarked;
