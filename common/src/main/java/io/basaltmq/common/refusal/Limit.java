package io.basaltmq.common.refusal;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.RateLimiter;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.config.Key;
import io.basaltmq.common.config.ValueType;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A bound on what clients can make a server hold, which a key sets. For any thread. */
public final class Limit {
  public static final Limit NONE = new Limit("", "", () -> Long.MAX_VALUE, 1);

  private static final Logger log = LoggerFactory.getLogger(Limit.class);
  private static final int RESERVE_SHARE = 8;

  private final String what;
  private final String key;
  private final LongSupplier setting;
  private final long unit;
  private final RateLimiter warnings = RateLimiter.create(0.1);

  private Limit(String what, String key, LongSupplier setting, long unit) {
    this.what = what;
    this.key = key;
    this.setting = setting;
    this.unit = unit;
  }

  /** {@code what} is a plural, such as "topics". */
  public static Limit ofCount(String what, Config config, Key<Integer> key) {
    return new Limit(what, key.name(), () -> config.get(key), 1);
  }

  /** The key counts MiB, and the amounts that are asked about are bytes. */
  public static Limit ofMemory(String what, Config config, Key<Integer> key) {
    return new Limit("MiB for " + what, key.name(), () -> config.get(key), 1 << 20);
  }

  /** A key whose default is one for each so many KiB of heap. */
  public static Key<Integer> countKey(String name, int heapKibibytesEach, String doc) {
    return scaledKey(
        name, "one per %d KiB of heap".formatted(heapKibibytesEach), heapKibibytesEach, doc);
  }

  /** A key in MiB whose default is the heap divided by {@code share}. */
  public static Key<Integer> memoryKey(String name, int share, String doc) {
    return scaledKey(name, "1/%d of the heap".formatted(share), share << 10, doc);
  }

  private static Key<Integer> scaledKey(
      String name, String described, int kibibytesEach, String doc) {
    int byDefault = Ints.saturatedCast((Runtime.getRuntime().maxMemory() >> 10) / kibibytesEach);
    return Key.derived(
        name, ValueType.atLeast(1), described, config -> Math.max(1, byDefault), doc);
  }

  public long max() {
    return setting.getAsLong() * unit;
  }

  /** Whether there is room for more. What does not grow always has room, even past the limit. */
  public boolean allows(long held, long growth) {
    return growth <= 0 || held + growth <= max();
  }

  /** Like {@link #allows} with an eighth more room, for what those who are in already need. */
  public boolean allowsWithReserve(long held, long growth) {
    return allows(held - max() / RESERVE_SHARE, growth);
  }

  /** Names the limit and its key. The log is told now and then, since clients often hide it. */
  public Refusal refusal(String refused) {
    var refusal =
        new Refusal(
            Cause.LIMIT_REACHED,
            "no room for %s: the limit is %d %s (%s)",
            Ascii.truncate(refused, 300, "..."),
            setting.getAsLong(),
            what,
            key);
    if (warnings.tryAcquire()) {
      log.warn("There is {}", refusal.getMessage());
    }
    return refusal;
  }
}
