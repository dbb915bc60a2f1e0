package io.basaltmq.access;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.net.Inet6Address;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * Logs failed logins, and says how long the next try must wait. It is the check that waits and not
 * the refusal, or a guesser would take silence for a no and connect again. For any thread.
 */
public final class FailedLogins {
  /** So many at once, and then one in each period. */
  private record Allowance(int burst, Duration period) {
    long spend(long paidAt, long now) {
      return Math.max(paidAt, now) + period.toNanos();
    }

    long waitNanos(long paidAt, long now) {
      return Math.max(0, paidAt - now - (burst - 1) * period.toNanos());
    }
  }

  /** A name is kept as its hash, since a client chooses its length. */
  private record Source(long host, OptionalInt name) {
    Allowance allowance() {
      return name.isPresent() ? OF_NAME : OF_HOST;
    }
  }

  static final int SOURCES_MAX = 16_384;

  private static final Allowance OF_NAME = new Allowance(10, Duration.ofSeconds(1));

  /** Wider, so that one client with an old password does not hold up the others on its host. */
  private static final Allowance OF_HOST = new Allowance(100, Duration.ofMillis(100));

  private static final Allowance OF_LOG = new Allowance(10, Duration.ofSeconds(10));

  private final Ticker ticker;
  private final long begunAt;
  private final Consumer<String> log;

  /** When each source's failures will have been paid off. */
  private final Cache<Source, Long> paidAt =
      CacheBuilder.newBuilder().maximumSize(SOURCES_MAX).build();

  private long logPaidAt;
  private long unlogged;

  FailedLogins(Ticker ticker, Consumer<String> log) {
    this.ticker = ticker;
    this.begunAt = ticker.read();
    this.log = log;
  }

  /** Zero if a login under this name may be checked now. */
  Duration waitFor(Origin origin, String name) {
    long now = now();
    long nanos = 0;
    for (Source source : sourcesOf(origin, name)) {
      nanos = Math.max(nanos, source.allowance().waitNanos(paidAt(source), now));
    }
    return Duration.ofNanos(nanos);
  }

  /** A name that is no user's is not logged: it may be a password in the wrong field. */
  synchronized void note(Origin origin, String name, boolean isUser) {
    long now = now();
    for (Source source : sourcesOf(origin, name)) {
      paidAt.put(source, source.allowance().spend(paidAt(source), now));
    }
    if (OF_LOG.waitNanos(logPaidAt, now) > 0) {
      unlogged++;
      return;
    }
    logPaidAt = OF_LOG.spend(logPaidAt, now);
    log.accept(
        "A login as %s from %s has failed%s"
            .formatted(
                isUser ? '"' + name + '"' : "an unknown user",
                origin,
                unlogged == 0
                    ? ""
                    : ", after %d failures that were not logged".formatted(unlogged)));
    unlogged = 0;
  }

  long sourceCount() {
    return paidAt.size();
  }

  private long paidAt(Source source) {
    return paidAt.asMap().getOrDefault(source, 0L);
  }

  private long now() {
    return ticker.read() - begunAt;
  }

  /** One machine has a whole /64 of IPv6 addresses to choose from. */
  private static List<Source> sourcesOf(Origin origin, String name) {
    byte[] address = origin.address().getAddress();
    long host =
        origin.address() instanceof Inet6Address
            ? Longs.fromByteArray(address)
            : Ints.fromByteArray(address);
    return List.of(
        new Source(host, OptionalInt.empty()), new Source(host, OptionalInt.of(name.hashCode())));
  }
}
