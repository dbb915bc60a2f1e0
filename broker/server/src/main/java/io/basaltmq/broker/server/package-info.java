/**
 * The broker's wiring. {@link io.basaltmq.broker.server.Broker}'s {@code wire} reads from top to
 * bottom: the {@code Storage} and the {@code BrokerState} that runs on it with no client connected,
 * the {@code Replication}, the core's {@code Operations}, and the {@code RemotingRoutes}, {@code
 * BrokerMetrics} and {@code ConsoleServer} that call them. {@code Settings} turns the config into
 * the values that they take. {@code Takeover} and {@code StoreRepair} work on a store before it is
 * served.
 *
 * <p>In controller mode a broker is always wired as a replica. {@code Election} promotes it in
 * place, so a part must ask the {@link io.basaltmq.broker.core.Role} when it needs to know. To step
 * down, all but the console's listener is closed and wired again, so a part must leave nothing
 * behind in the process.
 */
@NullMarked
package io.basaltmq.broker.server;

import org.jspecify.annotations.NullMarked;
