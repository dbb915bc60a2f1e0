package io.basaltmq.store.file.log;

import com.google.common.primitives.Longs;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.common.message.MessageRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds where the log's valid records end, and tells a torn tail from damage in the middle. */
final class LogRecovery {
  private static final Logger log = LoggerFactory.getLogger(LogRecovery.class);

  private final Segments segments;
  private final MessageRecord record = new MessageRecord();

  LogRecovery(Segments segments) {
    this.segments = segments;
  }

  /** The start of the first segment that may hold bytes which never reached the disk. */
  long firstDoubtful(long knownDurable) {
    long within = Longs.constrainToRange(knownDurable, segments.start(), segments.end() - 1);
    return within - within % segments.segmentBytes();
  }

  long findEnd(long knownDurable) {
    long end = firstDoubtful(knownDurable);
    for (Segment segment; (segment = segments.find(end)) != null; ) {
      if (segment.isBlankFrom(end)) {
        end = segment.end();
      } else if (recordAt(segment, end).isIntact(end)) {
        end += record.size();
      } else {
        checkIsTail(segment, end, knownDurable);
        break;
      }
    }
    return end;
  }

  private void checkIsTail(Segment segment, long end, long knownDurable) {
    if (end < knownDurable) {
      if (anyRecordIn(end, knownDurable)) {
        throw new StartupException(
            "%s is damaged at byte %d, and whole records follow. Nothing was changed. Restore the file from a copy."
                .formatted(segment.path(), segment.positionOf(end)));
      }
      log.error(
          "{} is damaged from byte {}: the last {} bytes of the log are lost",
          segment.path(),
          segment.positionOf(end),
          knownDurable - end);
    } else if (end + Long.BYTES <= segment.end()
        && segment.bytes().getLong(segment.positionOf(end)) != 0) {
      log.warn("Cutting a torn record from {} at byte {}", segment.path(), segment.positionOf(end));
    }
  }

  private boolean anyRecordIn(long from, long to) {
    for (Segment segment : segments.all()) {
      for (long at = Math.max(from, segment.start()); at < Math.min(to, segment.end()); at++) {
        if (recordAt(segment, at).isIntact(at)) {
          return true;
        }
      }
    }
    return false;
  }

  private MessageRecord recordAt(Segment segment, long logOffset) {
    return record.at(segment.bytes(), segment.positionOf(logOffset));
  }
}
