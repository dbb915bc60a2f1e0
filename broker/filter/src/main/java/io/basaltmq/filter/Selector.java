package io.basaltmq.filter;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parsed SQL92 filter. Immutable, so any thread may use it. */
public final class Selector {
  static final int LENGTH_MAX = 65_536;
  private static final int BYTES_PER_TOKEN = 48;

  private final String text;
  private final Expression condition;
  private final int tokenCount;

  private Selector(String text, Expression condition, int tokenCount) {
    this.text = text;
    this.condition = condition;
    this.tokenCount = tokenCount;
  }

  /** Parses the whole of {@code expression}, or says what is wrong with it and where. */
  public static Selector parse(String expression) throws InvalidSelectorException {
    if (expression.length() > LENGTH_MAX) {
      throw new InvalidSelectorException(
          "the expression is longer than " + LENGTH_MAX + " characters", LENGTH_MAX);
    }
    List<Token> tokens = Lexer.tokens(expression);
    return new Selector(expression, Parser.parse(tokens), tokens.size());
  }

  /**
   * Whether the filter is true of a message. {@code properties} gives a property's value by name,
   * or null when the message has none.
   */
  public boolean matches(Function<String, @Nullable String> properties) {
    try {
      return Boolean.TRUE.equals(condition.evaluate(properties));
    } catch (NumberFormatException notANumber) {
      // As in RocketMQ, this rejects the message whatever NOT or OR surrounds the comparison.
      return false;
    }
  }

  /** Roughly how much heap this holds, for a cache to weigh it by. */
  public int memoryBytes() {
    return 4 * text.length() + BYTES_PER_TOKEN * (tokenCount + 1);
  }

  @Override
  public String toString() {
    return text;
  }
}
