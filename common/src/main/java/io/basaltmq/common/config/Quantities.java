package io.basaltmq.common.config;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads numbers as people write them in a config file. Whatever could mean two things, as "10,911"
 * does, gets an {@link IllegalArgumentException}.
 */
final class Quantities {
  private static final Pattern WITH_UNIT =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) ?([a-z%]*)");
  private static final Pattern SIZE_UNIT = Pattern.compile("b|([kmg])(i?b)?");

  private static final Map<String, Duration> TIME_UNITS =
      Map.of(
          "ms", Duration.ofMillis(1),
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "min", Duration.ofMinutes(1),
          "h", Duration.ofHours(1),
          "d", Duration.ofDays(1));

  private Quantities() {}

  /** Also a product, since RocketMQ's manual gives defaults as {@code 1024 * 1024 * 4}. */
  static int whole(String text) {
    long product = 1;
    for (String factor : Splitter.on('*').trimResults().split(text)) {
      product *= Integer.parseInt(factor);
      checkArgument(product == (int) product);
    }
    return (int) product;
  }

  /** K, M and G are powers of 1,024, as they are to the JVM. */
  static int bytes(String text) {
    Matcher parts = WITH_UNIT.matcher(Ascii.toLowerCase(text));
    if (!parts.matches() || parts.group(2).isEmpty()) {
      return whole(text);
    }
    Matcher unit = SIZE_UNIT.matcher(parts.group(2));
    checkArgument(unit.matches());
    int power = unit.group(1) == null ? 0 : "kmg".indexOf(unit.group(1)) + 1;
    return scaled(parts.group(1), 1L << (10 * power), 1);
  }

  /** How many of the key's own unit. */
  static int time(String text, TimeUnit own) {
    Matcher parts = WITH_UNIT.matcher(Ascii.toLowerCase(text));
    if (!parts.matches() || parts.group(2).isEmpty()) {
      return whole(text);
    }
    Duration unit = TIME_UNITS.get(parts.group(2));
    if (unit == null) {
      throw new IllegalArgumentException();
    }
    return scaled(parts.group(1), unit.toMillis(), own.toMillis(1));
  }

  /** 90, 90% and 0.90 are the same. */
  static int percent(String text) {
    Matcher parts = WITH_UNIT.matcher(text);
    if (parts.matches() && parts.group(2).equals("%")) {
      return scaled(parts.group(1), 1, 1);
    }
    return parts.matches() && text.matches("0\\.\\d+|1\\.0+") ? scaled(text, 100, 1) : whole(text);
  }

  private static int scaled(String number, long times, long over) {
    try {
      return new BigDecimal(number)
          .multiply(BigDecimal.valueOf(times))
          .divide(BigDecimal.valueOf(over))
          .intValueExact();
    } catch (ArithmeticException notWhole) {
      throw new IllegalArgumentException(notWhole);
    }
  }
}
