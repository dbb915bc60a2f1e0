package io.basaltmq.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.RepeatedText;
import io.basaltmq.store.file.view.Marker;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Reads and writes what the log says of transactions. For one thread. */
final class TransactionRecords {
  static final String HALF_TOPIC = "RMQ_SYS_TRANS_HALF_TOPIC";
  static final byte[] HALF_TOPIC_BYTES = HALF_TOPIC.getBytes(UTF_8);

  /** Few enough that the marker fits the smallest segment. */
  static final int CHECKS_PER_MARKER = 128;

  /**
   * One entry of a marker of checks: an int64 id, an int8 stage, an int64 time and an int32 count.
   */
  record Check(long id, Stage stage, long since, int checks) {
    private static final int BYTES = 2 * Long.BYTES + Byte.BYTES + Integer.BYTES;
  }

  private final RepeatedText topic = new RepeatedText();
  private final RepeatedText group = new RepeatedText();

  /** The transaction of a half message, or of a copy that states what has become of it. */
  Transaction in(MessageRecord record) {
    String immunity = "";
    String state = "";
    for (PropertyCursor pair = record.properties(); pair.next(); ) {
      switch (pair.property()) {
        case REAL_TOPIC -> topic.read(pair);
        case PRODUCER_GROUP -> group.read(pair);
        case CHECK_IMMUNITY -> immunity = pair.value();
        case TRANSACTION_STATE -> state = pair.value();
        default -> {}
      }
    }
    return record.link() == Link.HALF
        ? withImmunity(opened(record), immunity)
        : copied(record, state);
  }

  private Transaction opened(MessageRecord record) {
    long at = record.logOffset();
    long now = record.storedAtMillis();
    return new Transaction(
        at, record.queueOffset(), at, topic.text(), group.text(), now, Stage.UNCHECKED, now, 0);
  }

  static Transaction withImmunity(Transaction opened, String secondsAsked) {
    long seconds = requireNonNullElse(Longs.tryParse(secondsAsked), -1L);
    return seconds < 0
        ? opened
        : opened.waiting(
            Stage.IMMUNE, opened.openedAt() + 1000 * Math.min(seconds, Integer.MAX_VALUE), 0);
  }

  private Transaction copied(MessageRecord record, String state) {
    long[] fields = Splitter.on(' ').splitToStream(state).mapToLong(Long::parseLong).toArray();
    return new Transaction(
        record.linkedId(),
        fields[0],
        record.logOffset(),
        topic.text(),
        group.text(),
        fields[1],
        Stage.ofCode((int) fields[2]),
        fields[3],
        (int) fields[4]);
  }

  /** A copy states all of it, since the first record and the markers of checks will expire. */
  static void writeState(Transaction now, ByteSink properties) {
    String state =
        Joiner.on(' ')
            .join(now.queueOffset(), now.openedAt(), now.stage().code(), now.since(), now.checks());
    Property.TRANSACTION_STATE.write(state.getBytes(UTF_8), properties);
  }

  static Marker ending(Marker.Kind kind, Transaction ended) {
    return new Marker(kind, ended.topic(), Longs.toByteArray(ended.id()));
  }

  static long idEndedBy(Marker marker) {
    return Longs.fromByteArray(marker.payload());
  }

  static Marker checks(List<Transaction> checked) {
    var payload = ByteBuffer.allocate(checked.size() * Check.BYTES);
    for (Transaction now : checked) {
      payload
          .putLong(now.id())
          .put((byte) now.stage().code())
          .putLong(now.since())
          .putInt(now.checks());
    }
    return new Marker(Marker.Kind.TRANSACTIONS_CHECKED, "", payload.array());
  }

  static List<Check> checksIn(Marker marker) {
    List<Check> checks = new ArrayList<>();
    for (var in = ByteBuffer.wrap(marker.payload()); in.hasRemaining(); ) {
      checks.add(new Check(in.getLong(), Stage.ofCode(in.get()), in.getLong(), in.getInt()));
    }
    return checks;
  }
}
