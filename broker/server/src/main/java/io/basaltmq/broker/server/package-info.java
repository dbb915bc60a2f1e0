/**
 * The broker's wiring. Start at {@link io.basaltmq.broker.server.Broker}, whose {@code wire} opens
 * everything in order: the {@code Storage}, the {@code Core} that runs on it with no client
 * connected, the pools and tables that handlers have {@code Shared}, and the {@code Replication}.
 *
 * <p>{@code Messaging}, {@code Administration}, {@code Operation}, {@code Access}, {@code Metering}
 * and {@code Consoles} each wire one area from the packages below this one. Those never refer back,
 * nor to each other in a cycle. {@code Settings} turns the config into the values that they take.
 * {@code Takeover} and {@code StoreRepair} work on a store before it is served.
 *
 * <p>In controller mode a broker is always wired as a slave. {@code Election} promotes it in place,
 * so a part must ask for the role when it needs it. To step down, all but the console's listener is
 * closed and wired again, so a part must leave nothing behind in the process.
 */
@NullMarked
package io.basaltmq.broker.server;

import org.jspecify.annotations.NullMarked;
