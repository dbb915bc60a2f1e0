package io.basaltmq.simulation;

import static io.basaltmq.simulation.Invariants.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Every record that the log has held and no crash has taken, also those that have expired. */
final class History {
  /** A copy of one record, with what the model asks of it. */
  record Event(MessageRecord record, long logOffset, long end, String topic, String body) {
    static Event of(MessageRecord inPlace) {
      MessageRecord copy = new MessageRecord().at(ByteBuffer.wrap(inPlace.toBytes()), 0);
      return new Event(
          copy,
          copy.logOffset(),
          copy.logOffset() + copy.size(),
          copy.topic(),
          new String(copy.body(), ISO_8859_1));
    }
  }

  private final List<Event> events = new ArrayList<>();
  private Model model = new Model();
  private long end;
  private long promised;

  Model model() {
    return model;
  }

  long end() {
    return end;
  }

  /** Somebody was told that the log below this offset survives a power cut. */
  void promise(long logOffset) {
    promised = Math.max(promised, logOffset);
  }

  /** Takes in what the log has gained. */
  void follow(CommitLog log) {
    int known = events.size();
    try (LogReader reader = log.reader()) {
      end = reader.scanChecked(end, log.end(), record -> events.add(Event.of(record)));
    }
    events.subList(known, events.size()).forEach(model::apply);
    promise(log.flushed());
  }

  /**
   * Checks that a recovered log is a prefix of the history, with all that was promised.
   *
   * @return how many records it has lost
   */
  int recover(CommitLog log, boolean powerWasCut) {
    check(
        log.end() >= (powerWasCut ? promised : end),
        "what was acknowledged is lost: the log ends at %s, and had promised %s of %s",
        log.end(),
        promised,
        end);
    int known = events.size();
    if (log.end() < end) {
      events.removeIf(event -> event.logOffset >= log.end());
      end = log.end();
      model = new Model();
      events.forEach(model::apply);
    }
    try (LogReader reader = log.reader()) {
      for (Event event : events) {
        if (event.logOffset >= log.start()) {
          check(
              Arrays.equals(reader.read(event.logOffset).toBytes(), event.record.toBytes()),
              "the log is no prefix of what it was: offset %s has changed",
              event.logOffset);
        }
      }
    }
    return known - events.size();
  }
}
