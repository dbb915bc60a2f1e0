/**
 * The requests about messages that are stored but not visible yet: producers' recalls, and the
 * operator's view of timers. The verdicts themselves are made in the {@code timer} module.
 */
@NullMarked
package io.basaltmq.broker.pending;

import org.jspecify.annotations.NullMarked;
