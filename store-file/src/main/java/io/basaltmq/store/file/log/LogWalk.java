package io.basaltmq.store.file.log;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.log.SegmentFile.Content;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a log's files, which changes and locks nothing and goes on after damage. A broker
 * may write and delete meanwhile: the walk ends where it first meets the log's end.
 */
public final class LogWalk {
  /** Is told what the walk finds, in the order of the log. */
  public interface Visitor {
    /** Takes an intact record, valid until the call returns, and says whether to go on. */
    boolean record(MessageRecord record) throws IOException;

    void damage(Damage damage);

    /** Records are missing here, through damage or because retention has overtaken the walk. */
    default void gap() {}
  }

  /**
   * What was walked.
   *
   * @param torn whether a part of a record lies at the end, as after a crash or during a write
   */
  public record Extent(long start, long end, boolean torn) {}

  private final LogFiles files;
  private final long durable;
  private final Visitor visitor;

  /** Where records broke off, once per segment. That is damage only if something whole follows. */
  private final List<Long> breaks = new ArrayList<>();

  private long start;
  private long end;
  private boolean stopped;

  private LogWalk(LogFiles files, long durable, Visitor visitor) {
    this.files = files;
    this.durable = durable;
    this.visitor = visitor;
  }

  /**
   * Walks from the record at {@code from}, or from the start of its segment if none begins there.
   *
   * @param durable an offset that the log is known to have reached before this call, or 0
   */
  @CanIgnoreReturnValue
  public static Extent run(LogFiles files, long from, long durable, Visitor visitor)
      throws IOException {
    return new LogWalk(files, durable, visitor).walkFrom(from);
  }

  private Extent walkFrom(long from) throws IOException {
    for (long name : LogFiles.startsIn(files.directory())) {
      if (name != files.startOf(name)) {
        visitor.damage(
            new Damage(
                files.directory().resolve(LogFiles.nameOf(name)),
                "its name is not a multiple of the segment size, " + files.segmentBytes()));
      }
    }
    List<Long> starts = starts();
    long last = starts.isEmpty() ? -1 : starts.get(starts.size() - 1);
    start = starts.isEmpty() ? 0 : Math.max(starts.get(0), files.startOf(from));
    end = start;
    for (long next = start; next <= last && !stopped; ) {
      try (SegmentFile segment = open(next)) {
        if (segment == null) {
          next = skipMissing(next);
        } else {
          // A crash can leave the active segment, or the spare after it, short.
          checkLength(segment, segment.end() >= last);
          boolean direct =
              from > next && from < segment.end() && segment.probe(from) == Content.RECORD;
          walk(segment, direct ? from : next);
          next = segment.end();
        }
      }
    }
    return new Extent(start, end, !stopped && checkTail());
  }

  private void checkLength(SegmentFile segment, boolean mayBeShort) throws IOException {
    long length = segment.length();
    if (length > files.segmentBytes() || (length < files.segmentBytes() && !mayBeShort)) {
      visitor.damage(
          new Damage(
              files.fileOf(segment.start()),
              Math.min(length, files.segmentBytes()),
              "the file has %d bytes, and a segment has %d"
                  .formatted(length, files.segmentBytes())));
    }
  }

  private void walk(SegmentFile segment, long from) throws IOException {
    for (long at = from; at < segment.end() && !stopped; ) {
      Content content = segment.probe(at);
      if (content == Content.NEITHER) {
        breaks.add(at);
        at = segment.nextWholeAfter(at, durable);
      } else if (!breaks.isEmpty()) {
        judgeBreaks(at);
      } else if (content == Content.BLANK) {
        at = segment.end();
        end = at;
      } else {
        at += segment.record().size();
        end = at;
        stopped = !visitor.record(segment.record());
      }
    }
  }

  /** The log is written in order, so a break that was only its end has been filled by now. */
  private void judgeBreaks(long wholeAt) throws IOException {
    long first = breaks.get(0);
    try (SegmentFile again = open(first)) {
      // A segment that has expired since cannot be asked, and no longer matters.
      stopped = first >= durable && (again == null || again.probe(first) != Content.NEITHER);
    }
    if (!stopped) {
      for (long at : breaks) {
        long bytes = Math.min(wholeAt, files.startOf(at) + files.segmentBytes()) - at;
        visitor.damage(
            files.damageAt(
                at, "the %d bytes from log offset %d hold no intact record".formatted(bytes, at)));
      }
      visitor.gap();
    }
    breaks.clear();
  }

  /** Returns the start of the next segment that exists. */
  private long skipMissing(long missing) throws IOException {
    List<Long> starts = starts();
    Optional<Long> next = starts.stream().filter(other -> other > missing).findFirst();
    if (next.isEmpty()) {
      return Long.MAX_VALUE;
    }
    if (starts.get(0) < missing) {
      visitor.damage(
          new Damage(
              files.fileOf(missing),
              "is missing: the log lacks offsets %d to %d".formatted(missing, next.get())));
    } else {
      breaks.clear();
      start = next.get();
      end = start;
    }
    visitor.gap();
    return next.get();
  }

  /** Says whether the log ends in a torn record. */
  private boolean checkTail() throws IOException {
    if (end < durable) {
      visitor.damage(
          files.damageAt(
              end,
              "the intact records end at log offset %d, but the log had reached %d"
                  .formatted(end, durable)));
      return false;
    }
    try (SegmentFile again = open(end)) {
      return again != null && !again.isZeroAt(end) && again.probe(end) == Content.NEITHER;
    }
  }

  private List<Long> starts() throws IOException {
    return LogFiles.startsIn(files.directory()).stream()
        .filter(name -> name == files.startOf(name))
        .toList();
  }

  private @Nullable SegmentFile open(long logOffset) throws IOException {
    try {
      return new SegmentFile(files, logOffset);
    } catch (NoSuchFileException gone) {
      return null;
    }
  }
}
