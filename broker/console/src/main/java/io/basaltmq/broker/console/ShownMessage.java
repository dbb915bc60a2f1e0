package io.basaltmq.broker.console;

import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import java.util.Map;
import java.util.TreeMap;

/** A message as the API gives it. */
record ShownMessage(
    String offsetId,
    String topic,
    int queueId,
    long queueOffset,
    long logOffset,
    String bornHost,
    long bornAtMillis,
    long storedAtMillis,
    int reconsumeTimes,
    Map<String, String> properties,
    Body body) {

  static ShownMessage of(MessageRecord record) {
    Map<String, String> properties = new TreeMap<>();
    for (PropertyCursor pair = record.properties(); pair.next(); ) {
      if (pair.property() != Property.CHECKSUM) {
        properties.put(pair.name(), pair.value());
      }
    }
    return new ShownMessage(
        record.storeHost().messageId(record.logOffset()),
        record.topic(),
        record.queueId(),
        record.queueOffset(),
        record.logOffset(),
        record.bornHost().toString(),
        record.bornAtMillis(),
        record.storedAtMillis(),
        record.reconsumeTimes(),
        properties,
        Body.of(record.body(), record.sysFlag()));
  }
}
