package io.basaltmq.store.file.pending;

/**
 * The pending messages under one topic name.
 *
 * @param pending those of the topic's current incarnation
 * @param orphans those of deleted ones, which wait to be dropped
 * @param resetAt the log offset below which an id is an orphan's
 */
public record Tally(long pending, long orphans, long resetAt) {
  static final Tally EMPTY = new Tally(0, 0, 0);

  public boolean isEmpty() {
    return pending == 0 && orphans == 0;
  }
}
