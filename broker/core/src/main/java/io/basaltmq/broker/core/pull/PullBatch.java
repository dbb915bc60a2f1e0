package io.basaltmq.broker.core.pull;

import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.log.DamagedLogException;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.QueueEntries;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/** The messages of one pull's reply. For one thread, and used again. */
public final class PullBatch {
  private static final int ENTRIES_PER_READ_MAX = 256;

  private final QueueReader reader;
  private final LogReader log;
  private final PullSettings settings;
  private final QueueEntries entries = new QueueEntries(32);
  private final QueueEntries picked = new QueueEntries(32);
  private PullStatus status = PullStatus.NO_MESSAGE_IN_QUEUE;
  private long from;
  private long min;
  private long max;
  private long next;
  private int pickedBytes;
  private int skippedBytes;

  PullBatch(QueueReader reader, PullSettings settings) {
    this.reader = reader;
    this.log = reader.records();
    this.settings = settings;
  }

  /** Picks the pull's messages, from an offset that may be past the one that it named. */
  void select(Pull pull, QueueReader.Read read, long offset) {
    picked.clear();
    pickedBytes = 0;
    skippedBytes = 0;
    from = offset;
    next = offset;
    min = pull.queue().minOffset();
    max = pull.queue().maxOffset();
    OptionalLong reset = pull.progress().untoldReset(pull.queue().id());
    if (reset.isPresent()) {
      next = reset.getAsLong();
      status = PullStatus.OFFSET_RESET;
    } else if ((offset > max || (offset >= 0 && offset < min))
        && !settings.correctsOffsets().getAsBoolean()) {
      status = PullStatus.OFFSET_NOT_IN_THIS_COPY;
    } else if (offset < min) {
      next = min;
      status = PullStatus.OFFSET_TOO_SMALL;
    } else if (offset > max) {
      next = max;
      status = PullStatus.OFFSET_OVERFLOW_BADLY;
    } else if (offset == max && offset > pull.offset()) {
      status = PullStatus.NO_MATCHED_MESSAGE;
    } else if (offset == max) {
      status = max == 0 ? PullStatus.NO_MESSAGE_IN_QUEUE : PullStatus.OFFSET_OVERFLOW_ONE;
    } else {
      try (log) {
        pick(read, pull.wanted());
      }
      status = statusOfPicked();
    }
  }

  private PullStatus statusOfPicked() {
    if (picked.count() > 0) {
      return PullStatus.FOUND;
    }
    return next > from ? PullStatus.NO_MATCHED_MESSAGE : PullStatus.MESSAGE_WAS_REMOVING;
  }

  public PullStatus status() {
    return status;
  }

  public int count() {
    return picked.count();
  }

  public int bytes() {
    return pickedBytes;
  }

  public long nextOffset() {
    return next;
  }

  public long minOffset() {
    return min;
  }

  public long maxOffset() {
    return max;
  }

  /** Which broker of the set the group should pull from next. */
  public long nextBroker(GroupConfig group) {
    long bytesBehind =
        count() == 0 || next == max ? 0 : reader.bytesAfter(picked.logOffset(count() - 1));
    return settings.nextBroker().idFor(group, bytesBehind);
  }

  /** Whether the selection passed over every message that there was. */
  boolean foundNothingToTheEnd() {
    return picked.count() == 0 && next == max && !status.movesTheConsumer();
  }

  private void pick(QueueReader.Read read, QueueReader.Wanted wanted) {
    int step = Math.min(wanted.countMax(), ENTRIES_PER_READ_MAX);
    while (next < max
        && picked.count() < wanted.countMax()
        && next - from - picked.count() < QueueReader.SKIPPED_MAX) {
      read.entries(next, (int) Math.min(step, max - next), entries);
      if (entries.count() == 0) {
        return;
      }
      for (int i = 0; i < entries.count(); i++, next++) {
        if (wanted.filter().matchesTag(entries.tagHash(i)) && !tryPick(wanted, i)) {
          return;
        }
      }
      step = ENTRIES_PER_READ_MAX;
    }
  }

  /** False if the selection ends before this entry. */
  private boolean tryPick(QueueReader.Wanted wanted, int entry) {
    int size = entries.size(entry);
    if (picked.count() == wanted.countMax()
        || skippedBytes >= QueueReader.SKIPPED_BYTES_MAX
        || (picked.count() > 0 && size > wanted.bytesMax() - pickedBytes)) {
      return false;
    }
    try {
      MessageRecord record = log.read(entries.logOffset(entry));
      if (record == null) {
        return log.isLost(entries.logOffset(entry));
      }
      if (!wanted.filter().matchesProperties(record)) {
        skippedBytes += size + wanted.filter().memoryBytes();
        return true;
      }
    } catch (DamagedLogException damage) {
      if (picked.count() == 0) {
        throw damage;
      }
      return false;
    }
    picked.add(entries.logOffset(entry), size, 0);
    pickedBytes += size;
    return true;
  }

  /** Copies the records to the buffer's start. False if retention has taken one meanwhile. */
  public boolean copyTo(ByteBuffer body) {
    try (log) {
      for (int i = 0, at = 0; i < picked.count(); at += picked.size(i++)) {
        MessageRecord record = log.probe(picked.logOffset(i));
        if (record == null) {
          return false;
        }
        record.copyTo(body, at);
      }
    }
    return true;
  }
}
