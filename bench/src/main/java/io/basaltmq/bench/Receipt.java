package io.basaltmq.bench;

import java.util.Base64;
import java.util.BitSet;
import java.util.List;

/** What a pop's reply says of its messages from one queue, which their acks must repeat. */
record Receipt(
    int queue, long startOffset, long popMillis, long invisibleMillis, long reviveQueue) {
  private static final String NOT_A_RETRY = "0";

  /** The queue's start is in the header, or else it is the offset of its first message. */
  static Receipt of(Reply reply, int queue, long firstOffset) {
    String starts = ";" + reply.text(Reply.Field.START_OFFSETS) + ";";
    String lead = ";" + NOT_A_RETRY + " " + queue + " ";
    int at = starts.indexOf(lead);
    return new Receipt(
        queue,
        at < 0
            ? firstOffset
            : Long.parseLong(starts, at + lead.length(), starts.indexOf(';', at + 1), 10),
        reply.number(Reply.Field.POP_TIME),
        reply.number(Reply.Field.INVISIBLE_TIME),
        reply.number(Reply.Field.REVIVE_QUEUE));
  }

  /** As the Java client assembles it. */
  String handle(long offset) {
    return startOffset
        + " "
        + popMillis
        + " "
        + invisibleMillis
        + " "
        + reviveQueue
        + " "
        + NOT_A_RETRY
        + " "
        + Requests.BROKER
        + " "
        + queue
        + " "
        + offset;
  }

  /** The body of a batch ack, whose bits count from the start. */
  String batchBody(List<Long> offsets) {
    var bits = new BitSet();
    offsets.forEach(offset -> bits.set(Math.toIntExact(offset - startOffset)));
    return """
        {"acks":[{"b":"%s","c":"%s","it":%s,"pt":%s,"q":%s,"r":"%s","rq":%s,"so":%s,"t":"%s"}],\
        "brokerName":"%s"}\
        """
        .formatted(
            Base64.getEncoder().encodeToString(bits.toByteArray()),
            Requests.POP_GROUP,
            invisibleMillis,
            popMillis,
            queue,
            NOT_A_RETRY,
            reviveQueue,
            startOffset,
            Requests.TOPIC,
            Requests.BROKER);
  }
}
