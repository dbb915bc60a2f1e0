package io.basaltmq.broker.remoting.send;

import com.google.common.base.Splitter;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import java.util.Iterator;

/** The names of a send's header fields, which come in a long and a one-letter form. */
record SendFields(
    FieldName topic,
    FieldName template,
    FieldName templateQueues,
    FieldName queueId,
    FieldName sysFlag,
    FieldName bornAt,
    FieldName flag,
    FieldName properties,
    FieldName reconsumeTimes,
    FieldName unitMode,
    FieldName maxReconsumeTimes,
    FieldName batch) {

  private static final SendFields SHORT = named("b c d e f g h i j k l m");
  private static final SendFields LONG =
      named(
          "topic defaultTopic defaultTopicQueueNums queueId sysFlag bornTimestamp flag properties reconsumeTimes unitMode maxReconsumeTimes batch");

  static SendFields of(Frame request) {
    return switch (request.code()) {
      case RequestCode.SEND -> LONG;
      case RequestCode.SEND_COMPACT -> SHORT;
      // Java's batch has the short names, and older Go clients' the long.
      default -> request.has(LONG.topic) ? LONG : SHORT;
    };
  }

  private static SendFields named(String names) {
    Iterator<FieldName> name = Splitter.on(' ').splitToStream(names).map(FieldName::new).iterator();
    return new SendFields(
        name.next(),
        name.next(),
        name.next(),
        name.next(),
        name.next(),
        name.next(),
        name.next(),
        name.next(),
        name.next(),
        name.next(),
        name.next(),
        name.next());
  }
}
