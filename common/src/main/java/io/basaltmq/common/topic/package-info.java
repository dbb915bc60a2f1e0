/**
 * Topics and their queues as RocketMQ describes them, which brokers, name servers and tools share.
 */
@NullMarked
package io.basaltmq.common.topic;

import org.jspecify.annotations.NullMarked;
