package io.basaltmq.broker.core.send;

import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.store.file.queue.LiveQueue;

/**
 * Where a send's messages are to be consumed.
 *
 * @param isReturned whether it was addressed to a retry topic, by a consumer that gives it back
 * @param isDeadLetter whether it goes to the group's dead letters instead
 */
record Route(Topic topic, LiveQueue queue, boolean isReturned, boolean isDeadLetter) {}
