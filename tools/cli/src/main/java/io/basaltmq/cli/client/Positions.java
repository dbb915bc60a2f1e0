package io.basaltmq.cli.client;

import io.basaltmq.cli.client.ClusterConnections.Queue;
import java.io.IOException;
import java.util.List;

/** Keeps how far a {@link TopicReader} has come, from one run to the next. */
interface Positions {
  /** Where to go on. An offset below the queue's start stands for that start. */
  long startIn(Queue queue) throws IOException;

  /** These messages, which may be none, have been handed on, and {@code next} follows them. */
  void moved(Queue queue, List<TopicReader.Message> passed, long next) throws IOException;
}
