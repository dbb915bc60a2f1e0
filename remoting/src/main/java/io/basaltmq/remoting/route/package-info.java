/**
 * What brokers, name servers and clients say to each other about routes, under RocketMQ's field
 * names.
 */
@NullMarked
package io.basaltmq.remoting.route;

import org.jspecify.annotations.NullMarked;
