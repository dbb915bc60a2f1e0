package io.basaltmq.broker.console;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import io.basaltmq.broker.core.admin.TimerAdmin;
import io.basaltmq.broker.core.pending.Listings;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.timer.TimerKey;
import io.basaltmq.timer.TimerPage;
import io.basaltmq.timer.Timers;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows the timers' view as it is. Hurrying it to the log's end would cost each look a sync. */
public final class PendingTimers {
  record Page(List<TimerAdmin.Entry> timers, @Nullable String nextPage) {}

  /** The timers that are due after the span before, and within this time from now. */
  record Span(long withinMillis, long count) {}

  /**
   * When the timers fall due.
   *
   * @param later all that are in no span
   * @param complete false if spans are left out, because there are too many timers to read
   */
  record Due(List<Span> spans, long later, boolean complete) {}

  private static final int COUNTED_MAX = 250_000;
  private static final List<Duration> SPANS =
      List.of(
          Duration.ZERO,
          ofMinutes(1),
          ofMinutes(5),
          ofMinutes(15),
          ofHours(1),
          ofHours(6),
          ofDays(1),
          ofDays(3),
          ofDays(7));

  private final Timers timers;
  private final CommitLog log;
  private final InstantSource clock;

  public PendingTimers(Timers timers, CommitLog log, InstantSource clock) {
    this.timers = timers;
    this.log = log;
    this.clock = clock;
  }

  Page list(Target target) throws IOException {
    Optional<String> topic = target.text("topic");
    TimerPage page =
        timers.list(
            target.text("page").map(Listings::timerKey).orElse(TimerKey.firstAt(0)),
            new TimerKey(Long.MAX_VALUE, Long.MAX_VALUE),
            name -> topic.orElse(name).equals(name),
            target.limit());
    try (LogReader reader = log.reader()) {
      return new Page(
          page.timers().stream()
              .map(timer -> Listings.entry(timer, reader.probe(timer.location())))
              .toList(),
          page.next().map(TimerKey::toString).orElse(null));
    }
  }

  Due due() throws IOException {
    long now = clock.millis();
    // Before the counts, so that timers that are set meanwhile do not pass for later ones.
    long pending = timers.pendingByTopic().values().stream().mapToLong(Long::longValue).sum();
    List<Long> counts =
        timers.countDueBy(
            SPANS.stream().mapToLong(span -> now + span.toMillis()).toArray(), COUNTED_MAX);
    List<Span> spans =
        IntStream.range(0, counts.size())
            .mapToObj(at -> new Span(SPANS.get(at).toMillis(), counts.get(at)))
            .toList();
    long later = Math.max(0, pending - spans.stream().mapToLong(Span::count).sum());
    return new Due(spans, later, spans.size() == SPANS.size());
  }

  ShownMessage message(String id) throws IOException {
    try (LogReader reader = log.reader()) {
      return timers
          .find(Listings.timerKey(id))
          .map(timer -> reader.read(timer.location()))
          .map(ShownMessage::of)
          .orElseThrow(
              () -> new Refusal(Cause.NOT_FOUND, "timer %s is already delivered or unknown", id));
    }
  }
}
