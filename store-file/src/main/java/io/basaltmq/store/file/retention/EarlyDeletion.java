package io.basaltmq.store.file.retention;

/** Which segments a filling disk may take before their time. */
public enum EarlyDeletion {
  NONE,
  /** Those in which no message is {@link Unread}. */
  CONSUMED,
  ANY
}
