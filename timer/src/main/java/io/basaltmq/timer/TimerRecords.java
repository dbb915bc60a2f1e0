package io.basaltmq.timer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.RepeatedText;
import io.basaltmq.store.file.view.Marker;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads what the log says of timers. For one thread. */
final class TimerRecords {
  static final String TOPIC = "rmq_sys_wheel_timer";
  static final byte[] TOPIC_BYTES = TOPIC.getBytes(UTF_8);

  /** Few enough that the marker fits the smallest segment. */
  static final int KEYS_PER_MARKER = 128;

  private final RepeatedText topic = new RepeatedText();

  /** The timer of a record that sets or carries one. */
  Timer pendingIn(MessageRecord record) {
    long dueAt = 0;
    boolean byLevel = false;
    int keyAt = 0;
    int keyEnd = 0;
    PropertyCursor pair = record.properties();
    while (pair.next()) {
      switch (pair.property()) {
        case DUE_AT -> dueAt = pair.longValue();
        case TIMER_LEVEL -> byLevel = true;
        case REAL_TOPIC -> topic.read(pair);
        case UNIQUE_KEY -> {
          keyAt = pair.valueAt();
          keyEnd = pair.valueEnd();
        }
        default -> {}
      }
    }
    long id = record.link().setsTimer() ? record.logOffset() : record.linkedId();
    int hash =
        byLevel ? Timer.NO_HANDLE : Timer.hashOfHandle(topic.text(), pair.text(), keyAt, keyEnd);
    return new Timer(new TimerKey(dueAt, id), record.logOffset(), topic.text(), hash);
  }

  /** The timer that a delivery settles. */
  static TimerKey settledBy(MessageRecord delivery) {
    long dueAt = 0;
    for (PropertyCursor pair = delivery.properties(); pair.next(); ) {
      Property property = pair.property();
      if (property == Property.DUE_AT || property == Property.LEVEL_DUE_AT) {
        dueAt = pair.longValue();
      }
    }
    return new TimerKey(dueAt, delivery.linkedId());
  }

  static Marker marker(Marker.Kind kind, String topic, List<Timer> timers) {
    var payload = ByteBuffer.allocate(timers.size() * 2 * Long.BYTES);
    timers.forEach(timer -> payload.putLong(timer.key().dueAt()).putLong(timer.key().id()));
    return new Marker(kind, topic, payload.array());
  }
}
