package io.basaltmq.cli.text;

import com.google.common.base.Ascii;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Points in time, read and written in the clock's zone. What it writes it also reads. */
public final class Times {
  /** For a command's help. */
  public static final String FORMS =
      "A TIME is 2027-01-01T09:00:00Z, \"2027-01-01 09:00\", 2027-01-01 (as it begins), 17:30"
          + " (today), \"tomorrow 9am\", now, +10m, \"2h ago\", or seconds or milliseconds since"
          + " 1970. It is local unless it ends in Z, UTC, an offset or a zone like Europe/Paris.";

  private static final DateTimeFormatter SHOWN =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);

  private static final Pattern AHEAD = Pattern.compile("(?i)(?:\\+|in )(.+)");
  private static final Pattern AGO = Pattern.compile("(?i)(.+) ago");
  private static final Pattern DAY_OR_MONTH_FIRST = Pattern.compile("\\d\\d?[/.-]\\d\\d?\\b.*");
  private static final Pattern CALENDAR =
      Pattern.compile(
          """
          (?ix)
          (?: (?<day> \\d{4}-\\d\\d-\\d\\d | today | tomorrow | yesterday) (?: T | \\s+ | $) )?
          (?: (?<hour> \\d\\d?) (?<rest> :\\d\\d (?: :\\d\\d (?: \\.\\d{1,9})? )? )?
              \\s* (?<half> [ap]m\\b)? )?
          \\s* (?<zone> [+-]\\d\\d(?: :?\\d\\d)? | [a-z][\\w/+:-]* )?
          """);

  private final Clock clock;

  public Times(Clock clock) {
    this.clock = clock;
  }

  public Instant now() {
    return clock.instant();
  }

  public String format(Instant time) {
    return SHOWN.format(time.atZone(clock.getZone()));
  }

  /** {@code in 9m58s}, or {@code 3s ago}. */
  public String fromNow(Instant time) {
    Duration ahead = Duration.between(now(), time);
    String length = Durations.format(ahead.abs());
    return ahead.isNegative() ? length + " ago" : "in " + length;
  }

  /** Reads any of the {@link #FORMS}. */
  public Instant parse(String typed) throws UnreadableException {
    String text = typed.strip();
    if (Ascii.equalsIgnoreCase(text, "now")) {
      return now();
    }
    Matcher ahead = AHEAD.matcher(text);
    if (ahead.matches()) {
      return now().plus(Durations.parse(ahead.group(1)));
    }
    Matcher ago = AGO.matcher(text);
    if (ago.matches()) {
      return now().minus(Durations.parse(ago.group(1)));
    }
    if (text.matches("\\d+")) {
      return sinceEpoch(text);
    }
    if (DAY_OR_MONTH_FIRST.matcher(text).matches()) {
      throw new UnreadableException(text, "is ambiguous: write a date year first, as 2027-01-31");
    }
    try {
      return onCalendar(text);
    } catch (DateTimeException noSuchDayOrHour) {
      throw new UnreadableException(text, "is not on the calendar or the clock");
    }
  }

  /** From 2001 to 2286, the number of digits tells seconds from milliseconds. */
  private static Instant sinceEpoch(String digits) throws UnreadableException {
    return switch (digits.length()) {
      case 10 -> Instant.ofEpochSecond(Long.parseLong(digits));
      case 13 -> Instant.ofEpochMilli(Long.parseLong(digits));
      default ->
          throw new UnreadableException(
              digits,
              "is ambiguous: write 17:30, 2027-01-31, or 10 digits of seconds or 13 of"
                  + " milliseconds since 1970");
    };
  }

  private Instant onCalendar(String text) throws UnreadableException {
    Matcher parts = CALENDAR.matcher(text);
    if (!parts.matches() || !isComplete(parts)) {
      throw new UnreadableException(
          text, "is not a time, such as 2027-01-01T09:00:00Z, \"tomorrow 9am\", 17:30 or +10m");
    }
    ZoneId zone = zone(parts.group("zone"), text);
    var local = LocalDateTime.of(day(parts.group("day"), zone), timeOfDay(parts));
    if (parts.group("hour") == null) {
      return local.toLocalDate().atStartOfDay(zone).toInstant();
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.isEmpty()) {
      throw new UnreadableException(text, "is skipped in " + zone + ", as the clocks go forward");
    }
    if (offsets.size() > 1) {
      throw new UnreadableException(
          text,
          "is ambiguous in %s, as the clocks go back: add %s or %s"
              .formatted(zone, offsets.get(0), offsets.get(1)));
    }
    return local.toInstant(offsets.get(0));
  }

  /** An hour needs its minutes, or am or pm. */
  private static boolean isComplete(Matcher parts) {
    return parts.group("hour") == null
        ? parts.group("day") != null
        : parts.group("rest") != null || parts.group("half") != null;
  }

  private ZoneId zone(@Nullable String name, String text) throws UnreadableException {
    if (name == null) {
      return clock.getZone();
    }
    if (name.matches("(?i)z|utc|gmt")) {
      return ZoneOffset.UTC;
    }
    if (name.matches("[+-].*") || (name.contains("/") && isRegion(name))) {
      return ZoneId.of(name);
    }
    // CST is in Chicago, Havana and Shanghai, and GMT+8 has either sign, depending on who reads it.
    throw new UnreadableException(
        text,
        "has an unknown or ambiguous zone: write Z, an offset like +08:00, or a name like"
            + " Asia/Shanghai");
  }

  private static boolean isRegion(String name) {
    return ZoneId.getAvailableZoneIds().contains(name);
  }

  private LocalDate day(@Nullable String name, ZoneId zone) {
    LocalDate today = LocalDate.ofInstant(now(), zone);
    return switch (name == null ? "today" : Ascii.toLowerCase(name)) {
      case "today" -> today;
      case "tomorrow" -> today.plusDays(1);
      case "yesterday" -> today.minusDays(1);
      default -> LocalDate.parse(name);
    };
  }

  private static LocalTime timeOfDay(Matcher parts) {
    if (parts.group("hour") == null) {
      return LocalTime.MIDNIGHT;
    }
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("no such hour");
      }
      hour = hour % 12 + (Ascii.equalsIgnoreCase(half, "pm") ? 12 : 0);
    }
    String rest = parts.group("rest");
    return LocalTime.parse("00" + (rest == null ? ":00" : rest)).withHour(hour);
  }
}
