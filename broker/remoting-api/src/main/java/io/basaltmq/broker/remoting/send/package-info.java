/**
 * The frames of producers, and of consumers that give a message back or reply to one. The rules are
 * in {@link io.basaltmq.broker.core.send}.
 *
 * <p>A connection's {@code SendHandler} shows each send to the publisher where it lies, as a {@code
 * FrameSend}. {@code PendingSends} answers all sends of one read in one write. {@code
 * SendBackRequests} and {@code ReplyRequests} are plain requests.
 */
@NullMarked
package io.basaltmq.broker.remoting.send;

import org.jspecify.annotations.NullMarked;
