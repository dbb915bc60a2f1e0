/**
 * The headers and bodies of our own requests about pending messages, which RocketMQ has no codes
 * for. The broker serves them and {@code bin/basalt} sends them.
 */
@NullMarked
package io.basaltmq.remoting.pending;

import org.jspecify.annotations.NullMarked;
