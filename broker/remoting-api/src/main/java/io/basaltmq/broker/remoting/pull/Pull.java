package io.basaltmq.broker.remoting.pull;

import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.store.file.queue.LiveQueue;

/** A pull that has passed its checks. */
record Pull(
    Caller caller,
    Topic topic,
    GroupConfig group,
    Progress progress,
    LiveQueue queue,
    long offset,
    MessageFilter filter,
    int countMax,
    int bytesMax) {
  ReadAhead.Read readFrom(long from) {
    return new ReadAhead.Read(queue, progress, from, filter, countMax, bytesMax);
  }
}
