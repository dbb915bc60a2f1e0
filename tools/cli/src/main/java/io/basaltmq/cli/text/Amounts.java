package io.basaltmq.cli.text;

import java.util.List;
import java.util.Locale;

/** Counts and sizes, as people read them. */
public final class Amounts {
  private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB");

  private Amounts() {}

  /** {@code 1 record}, {@code 1,200 records}. */
  public static String of(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** {@code 512 bytes}, {@code 1.5 GiB}. */
  public static String bytes(long count) {
    if (count < 1024) {
      return of(count, "byte");
    }
    double size = count / 1024.0;
    int unit = 0;
    for (; size >= 1024 && unit < UNITS.size() - 1; unit++) {
      size /= 1024;
    }
    return String.format(Locale.ROOT, "%.1f %s", size, UNITS.get(unit));
  }
}
