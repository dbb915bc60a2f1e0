package io.basaltmq.broker.core.stats;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Maps;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Throughput;
import io.basaltmq.broker.core.metadata.Topic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** Counts what clients do. For any thread. */
public final class Activity {
  /** The sums that are kept since the start. */
  public enum Count {
    MESSAGES_IN,
    BYTES_IN,
    FAILED_SENDS,
    MESSAGES_OUT,
    BYTES_OUT,
    PULLS_FOUND,
    PULLS_MISSED
  }

  /** Bounded, since a message's own property says which topic it is a retry of. */
  private static final int SEND_BACK_FLOWS_MAX = 10_000;

  private final Map<Count, LongAdder> sums =
      Maps.immutableEnumMap(Maps.toMap(List.of(Count.values()), count -> new LongAdder()));
  private final Throughput sends = new Throughput();
  private final Throughput pulls = new Throughput();
  private final LoadingCache<String, Throughput> sendBacks =
      CacheBuilder.newBuilder()
          .maximumSize(SEND_BACK_FLOWS_MAX)
          .build(CacheLoader.from(Throughput::new));
  private final Ticker ticker;
  private final ActivityListener listener;

  public Activity(Ticker ticker, ActivityListener listener) {
    this.ticker = ticker;
    this.listener = listener;
  }

  /** For the events that only the listener counts. */
  public ActivityListener listener() {
    return listener;
  }

  /** The time by which flows are kept. */
  public long nowNanos() {
    return ticker.read();
  }

  public void sent(Topic topic, MessageKind kind, int messages, int bytes, long nowNanos) {
    add(Count.MESSAGES_IN, messages);
    add(Count.BYTES_IN, bytes);
    sends.add(nowNanos, messages, bytes);
    topic.sends().add(nowNanos, messages, bytes);
    listener.sent(topic, kind, messages, bytes);
  }

  public void sendFailed() {
    add(Count.FAILED_SENDS, 1);
  }

  public void pulled(Topic topic, String group, Progress progress, int messages, int bytes) {
    add(messages == 0 ? Count.PULLS_MISSED : Count.PULLS_FOUND, 1);
    if (messages > 0) {
      long now = nowNanos();
      add(Count.MESSAGES_OUT, messages);
      add(Count.BYTES_OUT, bytes);
      pulls.add(now, messages, bytes);
      progress.pulls().add(now, messages, bytes);
      listener.pulled(topic, group, messages, bytes);
    }
  }

  /** {@code topic} is the one that the group first consumed the message from. */
  public void sentBack(String topic, String group) {
    sendBacks.getUnchecked(topic + "@" + group).add(nowNanos(), 1, 0);
  }

  public Optional<Throughput> sendBacks(String topicAtGroup) {
    return Optional.ofNullable(sendBacks.getIfPresent(topicAtGroup));
  }

  public long sum(Count count) {
    return requireNonNull(sums.get(count)).sum();
  }

  /** Of all topics together. */
  public Throughput sends() {
    return sends;
  }

  /** Of all groups together. */
  public Throughput pulls() {
    return pulls;
  }

  private void add(Count count, long amount) {
    requireNonNull(sums.get(count)).add(amount);
  }
}
