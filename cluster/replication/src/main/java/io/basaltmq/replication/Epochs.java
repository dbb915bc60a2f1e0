package io.basaltmq.replication;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Which master wrote which part of a log. An epoch has one master, so two logs are equal for as far
 * as their epochs are. What lies before the first entry is of epoch 0: it was written without a
 * controller. A replica keeps its master's entries, also those that begin past its own end.
 */
record Epochs(List<Entry> entries) {
  record Entry(int epoch, long start) {}

  static final Epochs NONE = new Epochs(List.of());

  static Epochs of(List<EpochStatus.Entry> told) {
    return new Epochs(
        told.stream().map(entry -> new Entry(entry.epoch(), entry.startOffset())).toList());
  }

  /** Reads what {@link #toString} writes, or throws an {@link IllegalArgumentException}. */
  static Epochs parse(String text) {
    List<Entry> entries = new ArrayList<>();
    if (!text.isEmpty()) {
      Splitter.on(' ')
          .withKeyValueSeparator('@')
          .split(text)
          .forEach(
              (epoch, start) ->
                  entries.add(new Entry(Integer.parseInt(epoch), Long.parseLong(start))));
    }
    return new Epochs(entries);
  }

  int highest() {
    return entries.isEmpty() ? 0 : entries.get(entries.size() - 1).epoch;
  }

  int at(long logOffset) {
    for (Entry entry : Lists.reverse(entries)) {
      if (entry.start <= logOffset) {
        return entry.epoch;
      }
    }
    return 0;
  }

  /** For a new master, whose log ends here. */
  Epochs begin(int epoch, long logEnd) {
    checkArgument(epoch > highest(), "epoch %s does not follow %s", epoch, highest());
    return new Epochs(
        Stream.concat(
                entries.stream().filter(entry -> entry.start <= logEnd),
                Stream.of(new Entry(epoch, logEnd)))
            .toList());
  }

  /** How far a log that holds these offsets is the same as the other one. */
  long commonEnd(Epochs other, long logStart, long logEnd) {
    return LongStream.concat(
            LongStream.of(logStart),
            Stream.concat(entries.stream(), other.entries.stream()).mapToLong(Entry::start))
        .filter(offset -> offset >= logStart && offset < logEnd && at(offset) != other.at(offset))
        .min()
        .orElse(logEnd);
  }

  /** Those that a log of this length has reached. */
  List<EpochStatus.Entry> within(long logEnd) {
    List<EpochStatus.Entry> reached = new ArrayList<>();
    for (int i = 0; i < entries.size() && entries.get(i).start <= logEnd; i++) {
      long end = i + 1 < entries.size() ? Math.min(entries.get(i + 1).start, logEnd) : logEnd;
      reached.add(new EpochStatus.Entry(entries.get(i).epoch, entries.get(i).start, end));
    }
    return reached;
  }

  @Override
  public String toString() {
    return entries.stream()
        .map(entry -> entry.epoch + "@" + entry.start)
        .collect(Collectors.joining(" "));
  }
}
