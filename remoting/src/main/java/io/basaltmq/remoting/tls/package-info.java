/**
 * Turns RocketMQ's {@code tls.*} settings and the files that they name into contexts for {@link
 * io.basaltmq.remoting.tls.ServerTls servers} and {@link io.basaltmq.remoting.tls.ClientTls
 * clients}. Knows no connection.
 *
 * <p>Invariant: a setting that asks for protection is honoured, or stops the start, or is logged.
 */
@NullMarked
package io.basaltmq.remoting.tls;

import org.jspecify.annotations.NullMarked;
