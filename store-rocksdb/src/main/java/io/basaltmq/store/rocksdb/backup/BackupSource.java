package io.basaltmq.store.rocksdb.backup;

import java.io.IOException;
import java.io.OutputStream;

/** One run of a broker, as a backup reads it. Every call fails once that run has ended. */
public interface BackupSource {
  /** The log as it is now. It starts with a segment, and ends after a whole record. */
  record State(int storeFormat, int segmentBytes, long logStart, long logEnd) {}

  State state() throws IOException;

  /**
   * Some of the log's bytes from one offset, below another and within one segment. None if
   * retention has taken them.
   */
  byte[] readLog(long from, long to) throws IOException;

  /** Writes an export of the metadata as it is now. */
  void copyMetadata(OutputStream out) throws IOException;
}
