/**
 * {@code basalt send}, {@code consume} and {@code demo}: enough of a client to try a broker by
 * hand, ours or RocketMQ's. {@code ClusterConnections} finds queues and calls their brokers, a
 * {@code Sender} and a {@code TopicReader} speak through it, and each command prints what they
 * return. A {@code Demo} tells a story with both. It joins no group and retries nothing, so it is
 * no library for applications.
 */
@NullMarked
package io.basaltmq.cli.client;

import org.jspecify.annotations.NullMarked;
