package io.basaltmq.cli.text;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time, as people write them: {@code 90s}, {@code 1h30m}, {@code 2 days}. */
public final class Durations {
  private record Unit(long millis, List<String> names) {
    Unit(Duration length, String... names) {
      this(length.toMillis(), List.of(names));
    }

    String count(long ofMillis) {
      return ofMillis / millis + names.get(0);
    }
  }

  private static final Unit WEEK = new Unit(Duration.ofDays(7), "w", "week", "weeks");

  /** Longest first. */
  private static final List<Unit> UNITS =
      List.of(
          WEEK,
          new Unit(Duration.ofDays(1), "d", "day", "days"),
          new Unit(Duration.ofHours(1), "h", "hr", "hrs", "hour", "hours"),
          new Unit(Duration.ofMinutes(1), "m", "min", "mins", "minute", "minutes"),
          new Unit(Duration.ofSeconds(1), "s", "sec", "secs", "second", "seconds"),
          new Unit(Duration.ofMillis(1), "ms", "msec", "millis", "millisecond", "milliseconds"));

  private static final Set<String> UNEVEN_UNITS =
      Set.of("mo", "mon", "month", "months", "y", "yr", "year", "years");

  private static final Pattern TERM = Pattern.compile("\\s*(\\d+(?:\\.\\d+)?)\\s*([a-zA-Z]+)");
  private static final Pattern WITHOUT_UNIT = Pattern.compile("\\d[\\d.:]*");

  /** Keeps any sum with a date far from overflow. */
  private static final Duration LONGEST = Duration.ofDays(365_000);

  private Durations() {}

  /** Never negative. A fraction of a millisecond is rounded up, so that nothing comes early. */
  public static Duration parse(String typed) throws UnreadableException {
    String text = typed.strip();
    if (WITHOUT_UNIT.matcher(text).matches()) {
      throw new UnreadableException(typed, "is ambiguous without a unit, as in 30s, 10m or 1h30m");
    }
    BigDecimal millis = text.matches("[pP].*") ? isoMillis(text) : sumOfTerms(text);
    if (millis.signum() < 0) {
      throw notADuration(typed);
    }
    if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
      throw new UnreadableException(typed, "is too long");
    }
    return Duration.ofMillis(millis.setScale(0, RoundingMode.CEILING).longValueExact());
  }

  /** The two largest units, rounded down: {@code 3d4h}, {@code 9m58s}, {@code 250ms}. */
  public static String format(Duration duration) {
    long millis = Math.max(0, duration.toMillis());
    for (int at = UNITS.indexOf(WEEK) + 1; at < UNITS.size() - 1; at++) {
      Unit unit = UNITS.get(at);
      if (millis >= unit.millis()) {
        Unit next = UNITS.get(at + 1);
        long rest = millis % unit.millis();
        return unit.count(millis) + (rest < next.millis() ? "" : next.count(rest));
      }
    }
    return millis + "ms";
  }

  private static BigDecimal isoMillis(String text) throws UnreadableException {
    try {
      Duration duration = Duration.parse(text);
      return BigDecimal.valueOf(duration.getSeconds())
          .add(BigDecimal.valueOf(duration.getNano(), 9))
          .movePointRight(3);
    } catch (DateTimeParseException e) {
      throw notADuration(text);
    }
  }

  private static BigDecimal sumOfTerms(String text) throws UnreadableException {
    BigDecimal millis = BigDecimal.ZERO;
    Matcher term = TERM.matcher(text);
    int at = 0;
    do {
      if (!term.region(at, text.length()).lookingAt()) {
        throw notADuration(text);
      }
      long unitMillis = unit(term.group(2), text).millis();
      millis = millis.add(new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(unitMillis)));
      at = term.end();
    } while (at < text.length());
    return millis;
  }

  private static Unit unit(String name, String text) throws UnreadableException {
    if (name.equals("M")) {
      throw new UnreadableException(text, "is ambiguous: write m for minutes, and months as days");
    }
    String lowerCase = Ascii.toLowerCase(name);
    if (UNEVEN_UNITS.contains(lowerCase)) {
      throw new UnreadableException(
          text, "is ambiguous, since months and years vary in length: write days, as in 30d");
    }
    return UNITS.stream()
        .filter(unit -> unit.names().contains(lowerCase))
        .findFirst()
        .orElseThrow(() -> notADuration(text));
  }

  private static UnreadableException notADuration(String text) {
    return new UnreadableException(
        text, "is not a length of time, such as 500ms, 30s, 10m, 1h30m, 2d or 1w");
  }
}
