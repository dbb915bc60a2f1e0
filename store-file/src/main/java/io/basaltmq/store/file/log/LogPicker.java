package io.basaltmq.store.file.log;

import io.basaltmq.common.message.MessageRecord;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads single records from a log's files, best in rising order. Like a {@link LogWalk}, it changes
 * and locks nothing.
 */
public final class LogPicker implements AutoCloseable {
  private final LogFiles files;
  private @Nullable SegmentFile open;

  public LogPicker(LogFiles files) {
    this.files = files;
  }

  /** The record that begins at this offset, valid until the next call. */
  public MessageRecord read(long logOffset) throws IOException {
    if (open == null || open.start() != files.startOf(logOffset)) {
      close();
      open = new SegmentFile(files, logOffset);
    }
    if (open.probe(logOffset) != SegmentFile.Content.RECORD) {
      throw new IOException(files.damageAt(logOffset, "there is no intact record").toString());
    }
    return open.record();
  }

  @Override
  public void close() throws IOException {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
