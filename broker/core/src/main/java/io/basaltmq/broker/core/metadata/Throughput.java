package io.basaltmq.broker.core.metadata;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Messages that have passed one point in the last minute, hour and day. For any thread. */
public final class Throughput {
  /** Each is kept in six slices, so it reaches back five sixths of its length at least. */
  public enum Span {
    MINUTE(TimeUnit.MINUTES),
    HOUR(TimeUnit.HOURS),
    DAY(TimeUnit.DAYS);

    private final long sliceNanos;

    Span(TimeUnit length) {
      sliceNanos = length.toNanos(1) / SLICES;
    }
  }

  /** What has passed in {@code calls} requests, over this many seconds. */
  public record Sum(long messages, long bytes, long calls, double seconds) {
    public double messagesPerSecond() {
      return messages / seconds;
    }
  }

  private static final int SLICES = 6;
  private static final int WORDS = 3;
  private static final List<Span> SPANS = List.of(Span.values());

  /** Made only once a first slice is over, since most of a large broker's topics are idle. */
  private long @Nullable [] slices;

  private boolean begun;
  private long beganNanos;
  private long age;

  // What has passed in the minute's present slice, and is not in the slices yet.
  private long newMessages;
  private long newBytes;
  private long newCalls;
  private long sliceEndNanos;

  public synchronized void add(long nowNanos, int messages, int bytes) {
    if (!begun) {
      begun = true;
      beganNanos = nowNanos;
      sliceEndNanos = nowNanos + Span.MINUTE.sliceNanos;
    } else if (nowNanos - sliceEndNanos >= 0) {
      settle(nowNanos);
    }
    newMessages += messages;
    newBytes += bytes;
    newCalls++;
  }

  @CanIgnoreReturnValue
  private long[] settle(long nowNanos) {
    if (slices == null) {
      slices = new long[SPANS.size() * SLICES * WORDS];
    }
    for (int span = 0; span < SPANS.size(); span++) {
      int at = indexOf(span, age / SPANS.get(span).sliceNanos);
      slices[at] += newMessages;
      slices[at + 1] += newBytes;
      slices[at + 2] += newCalls;
    }
    newMessages = 0;
    newBytes = 0;
    newCalls = 0;
    advance(slices, nowNanos);
    sliceEndNanos = beganNanos + (age / Span.MINUTE.sliceNanos + 1) * Span.MINUTE.sliceNanos;
    return slices;
  }

  /** Empty if nothing has ever passed. */
  public synchronized Optional<Sum> over(Span span, long nowNanos) {
    if (!begun) {
      return Optional.empty();
    }
    long[] words = settle(nowNanos);
    long[] sum = new long[WORDS];
    for (int word = 0; word < SLICES * WORDS; word++) {
      sum[word % WORDS] += words[indexOf(SPANS.indexOf(span), 0) + word];
    }
    long covered = Math.min(age, (SLICES - 1) * span.sliceNanos + age % span.sliceNanos);
    return Optional.of(
        new Sum(sum[0], sum[1], sum[2], Math.max(covered, Span.MINUTE.sliceNanos) / 1e9));
  }

  /** Over the last minute. */
  public double messagesPerSecond(long nowNanos) {
    return over(Span.MINUTE, nowNanos).map(Sum::messagesPerSecond).orElse(0.0);
  }

  private void advance(long[] words, long nowNanos) {
    long newAge = Math.max(age, nowNanos - beganNanos);
    for (int span = 0; span < SPANS.size(); span++) {
      long last = newAge / SPANS.get(span).sliceNanos;
      long first = Math.max(age / SPANS.get(span).sliceNanos, last - SLICES) + 1;
      if (first > last) {
        break;
      }
      for (long slice = first; slice <= last; slice++) {
        Arrays.fill(words, indexOf(span, slice), indexOf(span, slice) + WORDS, 0);
      }
    }
    age = newAge;
  }

  private static int indexOf(int span, long slice) {
    return (span * SLICES + (int) (slice % SLICES)) * WORDS;
  }
}
