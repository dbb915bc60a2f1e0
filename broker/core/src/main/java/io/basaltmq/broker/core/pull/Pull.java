package io.basaltmq.broker.core.pull;

import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.store.file.queue.LiveQueue;

/** A pull that has passed its checks. */
public record Pull(
    Topic topic,
    GroupConfig group,
    Progress progress,
    LiveQueue queue,
    long offset,
    QueueReader.Wanted wanted) {}
