package io.basaltmq.filter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.rocketmq.filter.expression.BooleanExpression;
import org.apache.rocketmq.filter.expression.EvaluationContext;
import org.apache.rocketmq.filter.expression.MQFilterException;
import org.apache.rocketmq.filter.parser.SelectorParser;
import org.junit.jupiter.api.Test;

/** Puts the same random filters and messages to RocketMQ's evaluator and to ours. */
class StockDifferentialTest {
  private static final long SEED = Long.getLong("seed", 92);
  private static final int ROUNDS = Integer.getInteger("rounds", 2_000);

  private static final List<String> NAMES = words("a b c A _d$1");
  private static final List<String> NUMBERS =
      words(
          "0 1 2 5 7L -1 -5 +2 2147483647 2147483648 -2147483648 9007199254740993 "
              + "9223372036854775807 1. .5 2.5 -2.5 01.5 1e1 25E-1 9007199254740992.0");
  private static final List<String> STRINGS = words("'' '1' '5' 'x' 'xy' 'y' 'it''s' 'true' '--'");
  private static final List<String> ORDERS = words("< <= > >=");
  private static final List<String> SEARCHES = words("CONTAINS startswith EndsWith");
  private static final List<String> RESERVED =
      words("AND OR NOT BETWEEN IN IS NULL TRUE FALSE CONTAINS = <> < >= ( ) , + -");
  private static final List<String> VALUES =
      List.of(
          "0",
          "1",
          "2",
          "5",
          "7",
          "-1",
          "-5",
          "+5",
          "05",
          "10",
          "2.5",
          "-0.0",
          "1e1",
          " 5",
          "5d",
          "NaN",
          "2147483648",
          "9007199254740993",
          "",
          "x",
          "xy",
          "yx",
          "it's",
          "true",
          "TRUE");

  private final Random random = new Random(SEED);
  private int matched;
  private int unmatched;

  @Test
  void wellFormedFiltersAreAcceptedAlikeAndSelectTheSameMessages() {
    for (int round = 0; round < ROUNDS; round++) {
      String text = condition(3);
      Selector ours = ours(text);
      BooleanExpression stock = stock(text);
      assertThat(ours != null).as("whether we accept %s", text).isEqualTo(stock != null);
      if (ours != null) {
        compare(ours, stock);
      }
    }
    assertThat(matched).isGreaterThan(ROUNDS);
    assertThat(unmatched).isGreaterThan(ROUNDS);
  }

  /** We refuse more of these than RocketMQ, which stops reading at what it does not expect. */
  @Test
  void anyJumbleThatWeAcceptMeansWhatItDoesToRocketMq() {
    List<List<String>> kinds =
        List.of(NAMES, NAMES, NUMBERS, STRINGS, RESERVED, RESERVED, RESERVED);
    for (int round = 0; round < 10 * ROUNDS; round++) {
      var text = new StringBuilder();
      for (int count = 2 + random.nextInt(5); count > 0; count--) {
        text.append(random.nextInt(8) == 0 ? comparison() : pick(pick(kinds))).append(' ');
      }
      Selector ours = ours(text.toString());
      if (ours != null) {
        BooleanExpression stock = stock(text.toString());
        assertThat(stock).as("RocketMQ's reading of %s", text).isNotNull();
        compare(ours, stock);
      }
    }
    assertThat(matched).isGreaterThan(ROUNDS / 10);
  }

  private void compare(Selector ours, BooleanExpression stock) {
    for (int i = 0; i < 12; i++) {
      Map<String, String> message = message();
      boolean expected = matches(stock, message);
      assertThat(ours.matches(message::get)).as("%s on %s", ours, message).isEqualTo(expected);
      if (expected) {
        matched++;
      } else {
        unmatched++;
      }
    }
  }

  private String condition(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(9)) {
      case 0, 1 -> condition(depth - 1) + " AND " + condition(depth - 1);
      case 2, 3 -> condition(depth - 1) + " or /* c */ " + condition(depth - 1);
      case 4, 5 -> "NOT (" + condition(depth - 1) + ")";
      case 6 -> "(" + condition(depth - 1) + ")" + pick(List.of("", " IS NULL", " <> FALSE"));
      default -> comparison();
    };
  }

  private String comparison() {
    String name = pick(NAMES);
    String not = random.nextBoolean() ? " NOT " : " ";
    String equality = random.nextBoolean() ? "=" : " <> ";
    return switch (random.nextInt(10)) {
      case 0 -> name + equality + pick(STRINGS);
      case 1 -> numeric() + equality + (random.nextInt(4) == 0 ? pick(STRINGS) : numeric());
      case 2, 3 -> numeric() + pick(ORDERS) + numeric();
      case 4 -> name + not + "BETWEEN " + numeric() + " AND " + numeric();
      case 5 -> name + not + "IN (" + pick(STRINGS) + "," + pick(STRINGS) + ")";
      case 6 -> name + not + pick(SEARCHES) + " " + pick(STRINGS);
      case 7 -> name + " is" + not + "-- c\n null";
      case 8 -> name + equality + pick(List.of("TRUE", "false"));
      default -> pick(List.of("TRUE", "FALSE", "NULL", name));
    };
  }

  private String numeric() {
    return pick(random.nextBoolean() ? NAMES : NUMBERS);
  }

  private Map<String, String> message() {
    var message = new HashMap<String, String>();
    for (String name : NAMES) {
      if (random.nextInt(4) > 0) {
        message.put(name, pick(random.nextBoolean() ? VALUES : VALUES.subList(0, 7)));
      }
    }
    return message;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }

  private static Selector ours(String text) {
    try {
      return Selector.parse(text);
    } catch (InvalidSelectorException refused) {
      return null;
    }
  }

  private static BooleanExpression stock(String text) {
    try {
      return SelectorParser.parse(text);
    } catch (MQFilterException refused) {
      return null;
    }
  }

  /** RocketMQ's broker takes an evaluation that throws for no match. */
  private static boolean matches(BooleanExpression stock, Map<String, String> message) {
    try {
      return stock.matches(
          new EvaluationContext() {
            @Override
            public Object get(String name) {
              return message.get(name);
            }

            @Override
            public Map<String, Object> keyValues() {
              return Map.copyOf(message);
            }
          });
    } catch (Exception failed) {
      return false;
    }
  }
}
