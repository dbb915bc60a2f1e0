package io.basaltmq.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.primitives.Longs;
import io.basaltmq.cli.client.Records;
import io.basaltmq.cli.text.Amounts;
import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.timer.TimerKey;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record as {@code store dump} shows it.
 *
 * @param kind "message", or in lower case its marker's kind or its link's
 * @param subject the topic or group that a marker is about
 * @param linkedId the id of the timer or transaction that it belongs to
 * @param detail a marker's content, or the start of a message's body
 */
record DumpedRecord(
    long logOffset,
    int size,
    long storedAtMillis,
    long bornAtMillis,
    String topic,
    int queueId,
    long queueOffset,
    String kind,
    @Nullable String subject,
    @Nullable Long linkedId,
    int flag,
    int sysFlag,
    int reconsumeTimes,
    Map<String, String> properties,
    String detail,
    String bodyBase64) {
  private static final int BODY_CHARACTERS = 60;

  static DumpedRecord of(MessageRecord record) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (PropertyCursor pair = record.properties(); pair.next(); ) {
      properties.put(pair.name(), pair.value());
    }
    Marker marker = Marker.in(record);
    Link link = record.link();
    String kind =
        marker != null ? marker.kind().name() : link == Link.NONE ? "message" : link.name();
    return new DumpedRecord(
        record.logOffset(),
        record.size(),
        record.storedAtMillis(),
        record.bornAtMillis(),
        record.topic(),
        record.queueId(),
        record.queueOffset(),
        Ascii.toLowerCase(kind),
        marker == null ? null : marker.subject(),
        linkedId(record),
        record.flag(),
        record.sysFlag(),
        record.reconsumeTimes(),
        properties,
        marker == null
            ? Ascii.truncate(Records.printableBody(record), BODY_CHARACTERS, "...")
            : detailOf(marker),
        marker != null && marker.kind() == Marker.Kind.USER_PUT
            ? ""
            : Base64.getEncoder().encodeToString(record.body()));
  }

  /** Whether it is in the topic, pending for it, or a marker about it. */
  static boolean concerns(MessageRecord record, String topic) {
    Marker marker = Marker.in(record);
    return record.topic().equals(topic)
        || (marker != null && marker.subject().equals(topic))
        || (record.link() != Link.NONE && record.property(Property.REAL_TOPIC).equals(topic));
  }

  private static @Nullable Long linkedId(MessageRecord record) {
    return switch (record.link()) {
      case NONE -> null;
      case TIMER, HALF -> record.logOffset();
      default -> record.linkedId();
    };
  }

  private static String detailOf(Marker marker) {
    String content =
        switch (marker.kind()) {
          case TOPIC_CREATED, TOPIC_UPDATED, GROUP_PUT -> new String(marker.payload(), UTF_8);
          case QUEUES_CARRIED, QUEUES_RESTARTED -> "next offsets " + marker.carriedOffsets();
          case USER_PUT -> "(hidden)";
          case FLOOR -> "log offset " + marker.floorOffset();
          case TRANSACTION_ROLLED_BACK, TRANSACTION_DROPPED ->
              "id " + Longs.fromByteArray(marker.payload());
          case TIMERS_RECALLED, TIMERS_DROPPED ->
              "ids " + Joiner.on(' ').join(TimerKey.settledBy(marker));
          default -> marker.payload().length == 0 ? "" : Amounts.bytes(marker.payload().length);
        };
    return (marker.subject() + " " + content).strip();
  }
}
