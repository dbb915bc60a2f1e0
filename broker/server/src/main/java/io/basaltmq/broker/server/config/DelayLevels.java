package io.basaltmq.broker.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.basaltmq.common.config.ValueType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** RocketMQ's form of the delay levels, such as {@code 1s 30m 2h 1d}. */
final class DelayLevels {
  static final ValueType<List<Duration>> TYPE =
      new ValueType<>(
          "delays such as 10s, 5m, 2h or 1d, separated by spaces",
          DelayLevels::parse,
          DelayLevels::print);

  private static final Pattern LEVEL = Pattern.compile("(\\d{1,9})([dhms])");
  private static final ImmutableMap<String, Duration> UNITS_LARGEST_FIRST =
      ImmutableMap.of(
          "d",
          Duration.ofDays(1),
          "h",
          Duration.ofHours(1),
          "m",
          Duration.ofMinutes(1),
          "s",
          Duration.ofSeconds(1));

  private DelayLevels() {}

  private static List<Duration> parse(String text) {
    List<Duration> levels = new ArrayList<>();
    for (String word : Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(text)) {
      Matcher level = LEVEL.matcher(Ascii.toLowerCase(word));
      checkArgument(level.matches());
      levels.add(
          requireNonNull(UNITS_LARGEST_FIRST.get(level.group(2)))
              .multipliedBy(Long.parseLong(level.group(1))));
    }
    checkArgument(!levels.isEmpty());
    return List.copyOf(levels);
  }

  private static String print(List<Duration> levels) {
    return levels.stream().map(DelayLevels::print).collect(Collectors.joining(" "));
  }

  private static String print(Duration level) {
    Map.Entry<String, Duration> unit =
        UNITS_LARGEST_FIRST.entrySet().stream()
            .filter(each -> level.toSeconds() % each.getValue().toSeconds() == 0)
            .findFirst()
            .orElseThrow();
    return level.dividedBy(unit.getValue()) + unit.getKey();
  }
}
