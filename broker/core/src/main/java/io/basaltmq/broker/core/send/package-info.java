/**
 * The send path, which makes no map and no future per message. A connection's {@link
 * io.basaltmq.broker.remoting.send.SendHandler} checks each request where it lies and has a {@link
 * io.basaltmq.broker.core.send.MessageEncoder} add its records to the {@link
 * io.basaltmq.broker.remoting.send.PendingSends} of the current read. Those go to the store as one
 * batch, and are answered in one write.
 *
 * <p>The rarer ways into the log are plain requests: {@code SendBackRequests} for a message that a
 * consumer failed on, and {@code ReplyRequests} for the reply to a request message. {@code
 * DeadLetters} decides when a send to a retry topic is the last.
 */
@NullMarked
package io.basaltmq.broker.core.send;

import org.jspecify.annotations.NullMarked;
