/**
 * The broker's HTTP side: {@code /health}, {@code /ready}, a read-only JSON API, and the console's
 * pages, which lie beside these classes as resources.
 *
 * <p>{@link io.basaltmq.broker.console.HttpServer} owns the sockets and one thread, and gives each
 * connection to an {@code Exchange}. {@link io.basaltmq.broker.console.HttpRouter} asks the {@link
 * io.basaltmq.broker.console.Guard} and picks the route. The probes are answered on that thread,
 * from {@link io.basaltmq.broker.console.Readiness}. {@link io.basaltmq.broker.console.Api} and
 * {@code Assets} may read the disk, and run on pools.
 */
@NullMarked
package io.basaltmq.broker.console;

import org.jspecify.annotations.NullMarked;
