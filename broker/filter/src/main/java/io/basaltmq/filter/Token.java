package io.basaltmq.filter;

/**
 * A word of an expression, which starts at {@code index}. The text of a keyword is in upper case,
 * and that of a string is its value.
 */
record Token(Kind kind, String text, int index) {
  private static final int QUOTED_MAX = 32;

  enum Kind {
    /** A keyword or punctuation. */
    RESERVED,
    NAME,
    STRING,
    INTEGER,
    DECIMAL,
    END
  }

  boolean is(String reserved) {
    return kind == Kind.RESERVED && text.equals(reserved);
  }

  /** For an error message: short, and free of the control characters that a string may hold. */
  String describe() {
    return switch (kind) {
      case END -> "the end";
      case STRING -> "a string";
      default ->
          "'" + (text.length() > QUOTED_MAX ? text.substring(0, QUOTED_MAX) + "..." : text) + "'";
    };
  }

  InvalidSelectorException refusal(String cause) {
    return new InvalidSelectorException(cause, index);
  }
}
