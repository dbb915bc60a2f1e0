package io.basaltmq.filter;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.fuzz.Target;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** An expression is refused in one line, or obeys the laws of logic for any message. */
public final class SelectorTarget implements Target {
  private static final List<String> VALUES =
      Arrays.asList(null, "1", "-2.5", "true", "x", "", "1e999");

  @Override
  public List<byte[]> seeds() {
    return Target.texts(
        "a > 0 AND (b IS NOT NULL OR c <> 'it''s') -- why",
        "a NOT BETWEEN -1.5e2 AND 7L or NOT (b IN ('x', 'y')) /* c */",
        "a STARTSWITH 'x' and b NOT CONTAINS '' OR c = TRUE OR a <= b");
  }

  @Override
  public boolean check(byte[] input) {
    String text = new String(input, UTF_8);
    Selector selector;
    try {
      selector = Selector.parse(text);
    } catch (InvalidSelectorException declared) {
      holds(
          declared.getMessage().length() < 300 && declared.getMessage().lines().count() == 1,
          "the message is one short line");
      return false;
    }
    // Anything longer could be at a limit of depth, which the parentheses would pass.
    String inner = text.length() < Parser.DEPTH_MAX - 2 ? "(" + text + "\n)" : null;
    Selector negated = inner == null ? null : Selector.parse("NOT " + inner);
    Selector doubled = inner == null ? selector : Selector.parse(inner + " AND " + inner);
    for (int message = 0; message < VALUES.size(); message++) {
      int shift = message;
      Function<String, String> properties =
          name -> VALUES.get(Math.floorMod(name.hashCode() + shift, VALUES.size()));
      boolean matches = selector.matches(properties);
      same(doubled.matches(properties), matches, "x AND x");
      holds(!(matches && negated != null && negated.matches(properties)), "never both x and NOT x");
    }
    return true;
  }
}
