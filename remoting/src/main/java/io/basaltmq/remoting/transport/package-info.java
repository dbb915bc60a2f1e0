/**
 * Connections, on Netty. A {@link io.basaltmq.remoting.transport.RemotingServer} hands each request
 * to its {@link io.basaltmq.remoting.transport.Routes}, on the event loop of its {@link
 * io.basaltmq.remoting.transport.Connection}; a {@link
 * io.basaltmq.remoting.transport.RemotingClient} calls other servers.
 *
 * <p>Invariant: a connection takes no further request while its peer is not reading replies or too
 * much of its work is in hand, so the memory that it holds is bounded.
 */
@NullMarked
package io.basaltmq.remoting.transport;

import org.jspecify.annotations.NullMarked;
