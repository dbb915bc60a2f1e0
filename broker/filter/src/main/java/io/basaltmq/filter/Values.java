package io.basaltmq.filter;

/**
 * RocketMQ's typing. A property is a string, and takes the type of what it is compared with: an
 * {@code Integer}, a {@code Long}, a {@code Double} or a {@code Boolean}. A string that does not
 * fit a number's type throws {@link NumberFormatException}.
 */
final class Values {
  private Values() {}

  static boolean equal(Object left, Object right) {
    if (left instanceof Number || right instanceof Number) {
      return compare(left, right) == 0;
    }
    if (left instanceof String text && right instanceof Boolean truth) {
      return Boolean.parseBoolean(text) == truth;
    }
    return left.equals(right);
  }

  /** Orders numbers and strings as numbers. Two strings are both read as doubles. */
  static int compare(Object left, Object right) {
    Number first = toNumber(left, right);
    Number second = toNumber(right, left);
    return first instanceof Double || second instanceof Double
        ? Double.compare(first.doubleValue(), second.doubleValue())
        : Long.compare(first.longValue(), second.longValue());
  }

  static Number negate(Number number) {
    if (number instanceof Integer) {
      return -number.intValue();
    }
    if (number instanceof Long) {
      return -number.longValue();
    }
    return -number.doubleValue();
  }

  private static Number toNumber(Object value, Object comparedWith) {
    if (value instanceof Number number) {
      return number;
    }
    if (comparedWith instanceof Integer) {
      return Integer.valueOf((String) value);
    }
    if (comparedWith instanceof Long) {
      return Long.valueOf((String) value);
    }
    return Double.valueOf((String) value);
  }
}
