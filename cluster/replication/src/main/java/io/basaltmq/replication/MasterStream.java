package io.basaltmq.replication;

import com.google.common.net.HostAndPort;
import com.google.common.primitives.Longs;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogCopier;
import io.basaltmq.store.file.log.LogReader;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * One connection's worth of a master's frames. The protocol cannot tell whether two logs are the
 * same, so the stream begins a little before this log's end, and what both have must be equal.
 */
final class MasterStream {
  /** More than a message, so that it covers the end of a record even if a blank follows that. */
  private static final int OVERLAP_BYTES = 8 << 20;

  private final HostAndPort master;
  private final LogCopier copier;
  private final CommitLog log;
  private final long begunAt;
  private final long overlapEnd;
  private final ByteBuffer header = ByteBuffer.allocate(SlaveLink.HEADER_BYTES);
  private long position;
  private int frameBytesLeft;
  private long confirmed;

  /** Throws {@link CannotFollowException} if the source's offsets say so already. */
  MasterStream(MasterCalls.Source source, LogCopier copier) throws IOException {
    this.master = source.stream();
    this.copier = copier;
    this.log = copier.log();
    check(source);
    copier.restart();
    overlapEnd = log.end();
    long from = Longs.max(overlapEnd - OVERLAP_BYTES, log.start(), source.start());
    // RocketMQ takes 0 to mean its last segment. The first byte is the top of a size, and so zero.
    begunAt = from == 0 && source.end() > 0 ? 1 : from;
    position = from;
    if (begunAt > from) {
      take(new byte[1], 0, 1);
    }
  }

  private void check(MasterCalls.Source source) throws IOException {
    if (source.segmentBytes() != log.segmentBytes()) {
      throw CannotFollowException.otherSegments(master, log.segmentBytes(), source.segmentBytes());
    }
    if (log.start() == log.end() && log.start() != source.start()) {
      log.beginAt(source.start());
    }
    if (log.end() > source.end()) {
      throw CannotFollowException.diverged(
          master,
          "it ends at offset %d, and the master's at %d".formatted(log.end(), source.end()));
    }
    if (log.end() < source.start()) {
      throw CannotFollowException.leftBehind(master, log.end(), source.start());
    }
  }

  /**
   * What to tell the master: first where to begin, and then how much of its log is known to be
   * here.
   */
  long report() {
    return Math.max(begunAt, Math.min(position, log.end()));
  }

  /** Whether all that both logs hold has been found equal. */
  boolean isVerified() {
    return position >= overlapEnd;
  }

  /** Takes the next bytes of the connection, cut anywhere. */
  void read(byte[] bytes, int count) throws IOException {
    for (int at = 0, part; at < count; at += part) {
      if (frameBytesLeft > 0) {
        part = Math.min(count - at, frameBytesLeft);
        frameBytesLeft -= part;
        take(bytes, at, part);
      } else {
        part = Math.min(count - at, header.remaining());
        if (!header.put(bytes, at, part).hasRemaining()) {
          beginFrame(header.getLong(0), header.getInt(Long.BYTES));
        }
      }
    }
    if (isVerified()) {
      log.confirm(Math.min(confirmed, log.end()));
    }
  }

  private void beginFrame(long offset, int size) throws IOException {
    if (size == SlaveLink.CONFIRMATION && log.awaitsConfirmation()) {
      confirmed = offset;
    } else if (offset == position && size >= 0) {
      frameBytesLeft = size;
    } else {
      throw new IOException(
          "it sent %d bytes for offset %d, and offset %d was due"
              .formatted(size, offset, position));
    }
    header.clear();
  }

  private void take(byte[] bytes, int from, int length) throws IOException {
    int shared = (int) Longs.constrainToRange(overlapEnd - position, 0, length);
    if (shared > 0) {
      compare(ByteBuffer.wrap(bytes, from, shared));
    }
    try {
      copier.add(bytes, from + shared, length - shared);
    } catch (IOException e) {
      throw new CopyFailedException(e);
    }
    position += length;
  }

  private void compare(ByteBuffer theirs) throws IOException {
    try (LogReader reader = log.reader()) {
      for (long at = position; theirs.hasRemaining(); ) {
        ByteBuffer ours = reader.bytes(at, theirs.remaining());
        int length = ours.remaining();
        if (length == 0) {
          throw new IOException("offset " + at + " has just expired here");
        }
        int mismatch = ours.mismatch(theirs.slice(theirs.position(), length));
        if (mismatch >= 0) {
          throw CannotFollowException.diverged(master, "they differ at offset " + (at + mismatch));
        }
        theirs.position(theirs.position() + length);
        at += length;
      }
    }
  }
}
