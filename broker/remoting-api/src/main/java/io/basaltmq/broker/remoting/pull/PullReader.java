package io.basaltmq.broker.remoting.pull;

import io.basaltmq.broker.core.pull.PullSettings;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.DamagedLogException;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.QueueEntries;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/** Reads for one pull at a time: first {@link #select}, then {@link #reply}. For one thread. */
final class PullReader {
  private static final FieldName SUGGESTED_BROKER = new FieldName("suggestWhichBrokerId");
  private static final FieldName NEXT_OFFSET = new FieldName("nextBeginOffset");
  private static final FieldName MIN_OFFSET = new FieldName("minOffset");
  private static final FieldName MAX_OFFSET = new FieldName("maxOffset");
  private static final FieldName TOPIC_FLAG = new FieldName("topicSysFlag");
  private static final FieldName GROUP_FLAG = new FieldName("groupSysFlag");

  /** How many entries a filter may pass over in one turn of the event loop. */
  static final int SKIPPED_MAX = 4096;

  /** And how many bytes of records and of its own expression a filter by properties may read. */
  static final int SKIPPED_BYTES_MAX = 1 << 20;

  private static final int ENTRIES_PER_READ_MAX = 256;

  private final CommitLog commitLog;
  private final LogReader log;
  private final PullSettings settings;
  private final Activity activity;
  private final QueueEntries entries = new QueueEntries(32);
  private final QueueEntries picked = new QueueEntries(32);
  private PullStatus status = PullStatus.NO_MESSAGE_IN_QUEUE;
  private long from;
  private long min;
  private long max;
  private long next;
  private int pickedBytes;
  private int skippedBytes;

  PullReader(CommitLog commitLog, Activity activity, PullSettings settings) {
    this.activity = activity;
    this.commitLog = commitLog;
    this.log = commitLog.reader();
    this.settings = settings;
  }

  /** Picks the pull's messages, from an offset that may be past the one that it named. */
  PullStatus select(Pull pull, long offset) {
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
    } else if (offset == max) {
      status = max == 0 ? PullStatus.NO_MESSAGE_IN_QUEUE : PullStatus.OFFSET_OVERFLOW_ONE;
    } else {
      try (log) {
        pick(pull);
      }
      status = statusOfPicked();
    }
    return status;
  }

  private PullStatus statusOfPicked() {
    if (picked.count() > 0) {
      return PullStatus.FOUND;
    }
    return next > from ? PullStatus.NO_MATCHED_MESSAGE : PullStatus.MESSAGE_WAS_REMOVING;
  }

  int pickedBytes() {
    return pickedBytes;
  }

  long nextOffset() {
    return next;
  }

  /** Whether the selection passed over every message that there was. */
  boolean foundNothingToTheEnd() {
    return picked.count() == 0 && next == max && status.code != ResponseCode.PULL_OFFSET_MOVED;
  }

  private void pick(Pull pull) {
    int wanted = Math.min(pull.countMax(), ENTRIES_PER_READ_MAX);
    while (next < max
        && picked.count() < pull.countMax()
        && next - from - picked.count() < SKIPPED_MAX) {
      pull.queue().read(next, (int) Math.min(wanted, max - next), entries);
      if (entries.count() == 0) {
        return;
      }
      for (int i = 0; i < entries.count(); i++, next++) {
        if (pull.filter().matchesTag(entries.tagHash(i)) && !tryPick(pull, i)) {
          return;
        }
      }
      wanted = ENTRIES_PER_READ_MAX;
    }
  }

  /** False if the selection ends before this entry. */
  private boolean tryPick(Pull pull, int entry) {
    int size = entries.size(entry);
    if (picked.count() == pull.countMax()
        || skippedBytes >= SKIPPED_BYTES_MAX
        || (picked.count() > 0 && size > pull.bytesMax() - pickedBytes)) {
      return false;
    }
    try {
      MessageRecord record = log.read(entries.logOffset(entry));
      if (record == null) {
        return log.isLost(entries.logOffset(entry));
      }
      if (!pull.filter().matchesProperties(record)) {
        skippedBytes += size + pull.filter().memoryBytes();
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

  /** Sends what was selected. */
  void reply(Pull pull, Connection connection, boolean held) {
    if (pull.caller().oneWay()) {
      return;
    }
    if (status.code == ResponseCode.PULL_NOT_FOUND && next > pull.offset()) {
      status = PullStatus.NO_MATCHED_MESSAGE;
    }
    writeHeader(pull, connection.frames());
    ByteBuf frame = connection.bufferWithFrames(pickedBytes);
    if (copyPicked(frame)) {
      connection.send(frame);
      noteSent(pull);
      connection.noteReply(pull.caller(), status.code, held);
    } else {
      frame.release();
      select(pull, from);
      reply(pull, connection, held);
    }
  }

  private void noteSent(Pull pull) {
    if (status == PullStatus.OFFSET_RESET) {
      pull.progress().noteResetTold(pull.queue().id(), next);
    }
    pull.progress().notePull(pull.queue().id(), Math.min(pull.offset(), next), next);
    activity.pulled(
        pull.topic(), pull.group().groupName(), pull.progress(), picked.count(), pickedBytes);
  }

  private void writeHeader(Pull pull, FrameWriter frames) {
    frames.beginResponse(status.code, pull.caller().opaque(), status.name());
    long bytesBehind =
        picked.count() == 0 || next == max
            ? 0
            : commitLog.end() - picked.logOffset(picked.count() - 1);
    frames.field(SUGGESTED_BROKER, settings.nextBroker().idFor(pull.group(), bytesBehind));
    frames.field(NEXT_OFFSET, next);
    frames.field(MIN_OFFSET, min);
    frames.field(MAX_OFFSET, max);
    frames.field(TOPIC_FLAG, pull.topic().config().topicSysFlag());
    frames.field(GROUP_FLAG, pull.group().groupSysFlag());
    frames.end(pickedBytes);
  }

  /** False if retention has taken a record since it was picked. */
  private boolean copyPicked(ByteBuf frame) {
    ByteBuffer body = frame.nioBuffer(frame.writerIndex(), pickedBytes);
    try (log) {
      for (int i = 0, at = 0; i < picked.count(); at += picked.size(i++)) {
        MessageRecord record = log.probe(picked.logOffset(i));
        if (record == null) {
          return false;
        }
        record.copyTo(body, at);
      }
    }
    frame.writerIndex(frame.writerIndex() + pickedBytes);
    return true;
  }
}
