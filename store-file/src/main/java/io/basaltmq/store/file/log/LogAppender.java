package io.basaltmq.store.file.log;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Adds bytes to the log in rounds, for one thread. A round ends in {@link #publish}, which makes
 * all of it readable, or {@link #discard}, which leaves no trace of it.
 */
public final class LogAppender {
  private static final int STAGING_BYTES = 256 << 10;

  private final Segments segments;
  private final ByteBuffer staging = ByteBuffer.allocateDirect(STAGING_BYTES);
  private long written;
  private volatile long published;

  LogAppender(Segments segments, long end) {
    this.segments = segments;
    this.written = end;
    this.published = end;
  }

  long published() {
    return published;
  }

  void moveTo(long end) {
    written = end;
    published = end;
  }

  /** Moves to the next segment if this one lacks the room, and says where the bytes will lie. */
  public long makeRoom(int bytes) throws IOException {
    int size = segments.segmentBytes();
    checkArgument(bytes <= size - Segment.BLANK_BYTES, "%s bytes exceed a segment", bytes);
    long offset = written + staging.position();
    int rest = size - (int) (offset % size);
    if (bytes <= rest - Segment.BLANK_BYTES) {
      return offset;
    }
    writeStaged();
    staging.putInt(rest).putInt(Segment.BLANK_MAGIC);
    writeStaged();
    written = offset + rest;
    return written;
  }

  /** Adds bytes for which room was made. */
  public void put(byte[] bytes, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (!staging.hasRemaining()) {
        writeStaged();
      }
      int count = Math.min(length - done, staging.remaining());
      staging.put(bytes, from + done, count);
      done += count;
    }
  }

  public void publish() throws IOException {
    writeStaged();
    published = written;
  }

  public void discard() throws IOException {
    staging.clear();
    written = published;
    segments.truncate(published);
  }

  private void writeStaged() throws IOException {
    int count = staging.position();
    if (count > 0) {
      segments.reach(written).write(staging.flip(), written);
      staging.clear();
      written += count;
    }
  }
}
