/**
 * The frames of pulls and offsets. {@code PullHandler} calls the core's {@code Puller}, and {@code
 * OffsetRequests} its {@code QueueOffsets}.
 */
@NullMarked
package io.basaltmq.broker.remoting.pull;

import org.jspecify.annotations.NullMarked;
