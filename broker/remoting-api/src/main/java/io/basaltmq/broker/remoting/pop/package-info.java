/**
 * The frames of pop consumption. {@code PopHandler} and {@code PeekRequests} call the core's {@code
 * Popper}, {@code AckHandler} its {@code Acks}, and {@code AssignmentRequests} its {@code
 * Assignments}.
 */
@NullMarked
package io.basaltmq.broker.remoting.pop;

import org.jspecify.annotations.NullMarked;
