/**
 * Keeps the name servers told of this broker and its topics. The {@link
 * io.basaltmq.broker.remoting.registration.Registrar} runs one {@link
 * io.basaltmq.broker.remoting.registration.NameServerLink} for each, so that a dead one delays no
 * other. {@link io.basaltmq.broker.remoting.registration.TopicLists} cuts what it sends to size.
 *
 * <p>{@code RouteLookup} asks them the other way, for a topic's queues on all brokers.
 */
@NullMarked
package io.basaltmq.broker.remoting.registration;

import org.jspecify.annotations.NullMarked;
