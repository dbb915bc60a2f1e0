package io.basaltmq.store.file.write;

/** What became of one piece of an {@link AppendBatch}. */
public enum AppendStatus {
  STORED,
  /** It is in the log, but was not synced in the time allowed. */
  SYNC_TIMED_OUT,

  /** It is in the log, but too few slaves acknowledged it in the time allowed. */
  COPY_TIMED_OUT,

  /** It is in the log, but there were too few slaves to wait for. */
  TOO_FEW_SLAVES,
  /** It is not in the log, because its topic was deleted first. */
  TOPIC_DELETED,
  /** It is not in the log; see {@link AppendBatch#failure}. */
  FAILED;

  public boolean isInLog() {
    return this != TOPIC_DELETED && this != FAILED;
  }
}
