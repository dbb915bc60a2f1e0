package io.basaltmq.filter;

import io.basaltmq.filter.Expression.IsNull;
import io.basaltmq.filter.Expression.Junction;
import io.basaltmq.filter.Expression.Literal;
import io.basaltmq.filter.Expression.Not;
import io.basaltmq.filter.Expression.Property;
import io.basaltmq.filter.Expression.ValueType;
import io.basaltmq.filter.Token.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Recursive descent, loosest binding first:
 *
 * <pre>{@code
 * any        = all { OR all }
 * all        = equality { AND equality }
 * equality   = comparison { (= | <>) comparison | IS [NOT] NULL }
 * comparison = operand [ (< | <= | > | >=) operand
 *                      | [NOT] BETWEEN operand AND operand
 *                      | [NOT] IN ( string {, string} )
 *                      | [NOT] (CONTAINS | STARTSWITH | ENDSWITH) string ]
 * operand    = (+ | - | NOT) operand | ( any ) | literal | name
 * }</pre>
 */
final class Parser {
  static final int DEPTH_MAX = 100;

  private static final Map<String, IntPredicate> ORDERS =
      Map.of(
          "<", sign -> sign < 0,
          "<=", sign -> sign <= 0,
          ">", sign -> sign > 0,
          ">=", sign -> sign >= 0);
  private static final Map<String, BiPredicate<String, String>> SEARCHES =
      Map.of(
          "CONTAINS", String::contains,
          "STARTSWITH", String::startsWith,
          "ENDSWITH", String::endsWith);

  private final List<Token> tokens;
  private int next;
  private int depth;

  /** Equalities whose left side is another, as in {@code a = b = TRUE}. Each deepens the tree. */
  private int chained;

  private Parser(List<Token> tokens) {
    this.tokens = tokens;
  }

  static Expression parse(List<Token> tokens) {
    var parser = new Parser(tokens);
    Expression whole = parser.any();
    if (parser.peek().kind() != Kind.END) {
      throw parser.unexpected("AND, OR or the end");
    }
    return Conditions.of(whole, tokens.get(0));
  }

  private Expression any() {
    return junction("OR", true, this::all);
  }

  private Expression all() {
    return junction("AND", false, this::equality);
  }

  private Expression junction(String keyword, boolean decisive, Supplier<Expression> part) {
    Token start = peek();
    Expression first = part.get();
    if (!peek().is(keyword)) {
      return first;
    }
    var operands = new ArrayList<Expression>();
    operands.add(Conditions.of(first, start));
    while (take(keyword)) {
      start = peek();
      operands.add(Conditions.of(part.get(), start));
    }
    return new Junction(decisive, List.copyOf(operands));
  }

  private Expression equality() {
    Expression left = comparison();
    for (boolean first = true; atEquality(); first = false) {
      Token operator = advance();
      if (!first && ++chained > DEPTH_MAX) {
        throw operator.refusal("more than " + DEPTH_MAX + " comparisons are chained");
      }
      boolean negated = operator.is("IS") ? take("NOT") : operator.is("<>");
      if (operator.is("IS")) {
        expect("NULL");
        left = new IsNull(left);
      } else {
        left = Conditions.equal(left, comparison(), operator);
      }
      left = negated ? new Not(left) : left;
    }
    return left;
  }

  private boolean atEquality() {
    return peek().is("=") || peek().is("<>") || peek().is("IS");
  }

  private Expression comparison() {
    Expression left = operand();
    boolean negated = take("NOT");
    Token operator = peek();
    String symbol = operator.kind() == Kind.RESERVED ? operator.text() : "";
    IntPredicate order = ORDERS.get(symbol);
    BiPredicate<String, String> search = SEARCHES.get(symbol);
    if (order != null && !negated) {
      advance();
      return Conditions.order(left, order, operand(), operator);
    }
    if (search != null) {
      advance();
      return Conditions.search(left, negated, search, string(), operator);
    }
    if (take("BETWEEN")) {
      Expression low = operand();
      expect("AND");
      return Conditions.between(left, negated, low, operand(), operator);
    }
    if (take("IN")) {
      return Conditions.in(left, negated, strings(), operator);
    }
    if (negated) {
      throw unexpected("BETWEEN, IN, CONTAINS, STARTSWITH or ENDSWITH");
    }
    return left;
  }

  private Expression operand() {
    Token token = advance();
    return switch (token.kind()) {
      case NAME -> property(token);
      case STRING -> new Literal(ValueType.TEXT, token.text());
      case INTEGER -> new Literal(ValueType.NUMBER, integer(token));
      case DECIMAL -> new Literal(ValueType.NUMBER, decimal(token));
      case RESERVED, END ->
          switch (token.text()) {
            case "TRUE", "FALSE" -> new Literal(ValueType.CONDITION, token.is("TRUE"));
            case "NULL" -> new Literal(ValueType.CONDITION, null);
            case "(" -> nested(token, this::parenthesized);
            case "NOT" -> nested(token, () -> negation(token));
            case "+" -> nested(token, this::operand);
            case "-" -> negative(nested(token, this::operand), token);
            default -> throw token.refusal("expected a value, found " + token.describe());
          };
    };
  }

  private Expression nested(Token opening, Supplier<Expression> inside) {
    if (++depth > DEPTH_MAX) {
      throw opening.refusal("the expression is nested more than " + DEPTH_MAX + " deep");
    }
    Expression expression = inside.get();
    depth--;
    return expression;
  }

  private Expression parenthesized() {
    Expression inside = any();
    expect(")");
    return inside;
  }

  private Expression negation(Token not) {
    Token start = peek();
    Expression operand = operand();
    // RocketMQ reads "NOT a = 1" as "(NOT a) = 1", which nobody means.
    boolean compared =
        peek().kind() == Kind.RESERVED && !(peek().is("AND") || peek().is("OR") || peek().is(")"));
    if (operand instanceof Property && compared) {
      throw not.refusal("NOT binds tighter than " + peek().describe() + ": write NOT (...)");
    }
    return new Not(Conditions.of(operand, start));
  }

  private Expression property(Token name) {
    if (peek().is("(")) {
      throw name.refusal("functions, such as " + name.describe() + ", are not supported");
    }
    return new Property(name.text());
  }

  private static Expression negative(Expression operand, Token minus) {
    if (operand instanceof Literal literal && literal.value() instanceof Number number) {
      return new Literal(ValueType.NUMBER, Values.negate(number));
    }
    throw minus.refusal("arithmetic is not supported: only a number takes a minus sign");
  }

  /** The size decides between int and long. A suffix of L does not. */
  private static Number integer(Token token) {
    long value;
    try {
      value = Long.parseLong(token.text().replace("L", "").replace("l", ""));
    } catch (NumberFormatException tooLarge) {
      throw token.refusal(token.describe() + " does not fit in 64 bits");
    }
    if (value <= Integer.MAX_VALUE) {
      return (int) value;
    }
    return value;
  }

  private static Number decimal(Token token) {
    double value = Double.parseDouble(token.text());
    if (Double.isInfinite(value)) {
      throw token.refusal(token.describe() + " does not fit in a double");
    }
    return value;
  }

  private Set<String> strings() {
    expect("(");
    var values = new HashSet<String>();
    do {
      values.add(string());
    } while (take(","));
    expect(")");
    return values;
  }

  private String string() {
    if (peek().kind() != Kind.STRING) {
      throw peek().refusal("expected a string in single quotes, found " + peek().describe());
    }
    return advance().text();
  }

  private Token peek() {
    return tokens.get(next);
  }

  private Token advance() {
    return tokens.get(next++);
  }

  private boolean take(String reserved) {
    if (!peek().is(reserved)) {
      return false;
    }
    next++;
    return true;
  }

  private void expect(String reserved) {
    if (!take(reserved)) {
      throw unexpected("'" + reserved + "'");
    }
  }

  private InvalidSelectorException unexpected(String expected) {
    Token found = peek();
    if (found.kind() == Kind.NAME && found.text().equalsIgnoreCase("LIKE")) {
      return found.refusal("LIKE is not supported: write CONTAINS, STARTSWITH or ENDSWITH");
    }
    if (found.is("+") || found.is("-")) {
      return found.refusal("arithmetic is not supported");
    }
    return found.refusal("expected " + expected + ", found " + found.describe());
  }
}
