package io.basaltmq.common.lifecycle;

import java.io.IOException;

/** A job done in bounded slices, by a {@link WorkerThread} or stepped by a test. */
@FunctionalInterface
public interface Worker {
  /** More work is ready now. */
  long AGAIN = 0;

  /** Nothing is to be done until the worker's signal is raised. */
  long UNTIL_SIGNALLED = Long.MAX_VALUE;

  /** Does one slice, and returns how many milliseconds may pass before the next. */
  long runOnce() throws IOException;
}
