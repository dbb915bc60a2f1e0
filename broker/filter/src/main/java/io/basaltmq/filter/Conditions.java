package io.basaltmq.filter;

import io.basaltmq.filter.Expression.BareProperty;
import io.basaltmq.filter.Expression.Equal;
import io.basaltmq.filter.Expression.In;
import io.basaltmq.filter.Expression.Junction;
import io.basaltmq.filter.Expression.Literal;
import io.basaltmq.filter.Expression.Not;
import io.basaltmq.filter.Expression.Order;
import io.basaltmq.filter.Expression.Property;
import io.basaltmq.filter.Expression.Search;
import io.basaltmq.filter.Expression.ValueType;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;

/** Builds each kind of condition, and refuses operands that do not fit it, blaming {@code at}. */
final class Conditions {
  private Conditions() {}

  static Expression of(Expression operand, Token at) {
    if (operand instanceof Property property) {
      return new BareProperty(property);
    }
    if (operand.type() != ValueType.CONDITION) {
      throw at.refusal("expected a condition, found a value");
    }
    return operand;
  }

  static Expression equal(Expression left, Expression right, Token at) {
    if (isNull(left) || isNull(right)) {
      throw at.refusal("NULL cannot be compared: write IS NULL or IS NOT NULL");
    }
    if (left.type() == ValueType.CONDITION && right.type() == ValueType.TEXT) {
      throw at.refusal("a property or a string must come before the truth value it is compared to");
    }
    List<ValueType> types = List.of(left.type(), right.type());
    if (types.contains(ValueType.CONDITION) && types.contains(ValueType.NUMBER)) {
      throw at.refusal("a truth value cannot be compared with a number");
    }
    return new Equal(left, right);
  }

  static Expression order(Expression left, IntPredicate accepts, Expression right, Token at) {
    if (!hasOrder(left) || !hasOrder(right)) {
      throw at.refusal(at.describe() + " compares only numbers and properties");
    }
    return new Order(left, accepts, right);
  }

  static Expression between(
      Expression value, boolean negated, Expression low, Expression high, Token at) {
    // RocketMQ lets reversed bounds pass under NOT, or when one has a minus sign.
    if (!negated
        && low instanceof Literal from
        && from.value() instanceof Number least
        && high instanceof Literal to
        && to.value() instanceof Number most
        && most.doubleValue() >= 0
        && Values.compare(least, most) > 0) {
      throw at.refusal("the lower bound of BETWEEN is above its upper bound");
    }
    Expression notBelow = order(value, sign -> sign >= 0, low, at);
    Expression notAbove = order(value, sign -> sign <= 0, high, at);
    Expression within = new Junction(false, List.of(notBelow, notAbove));
    return negated ? new Not(within) : within;
  }

  static Expression in(Expression value, boolean negated, Set<String> values, Token at) {
    if (!(value instanceof Property property)) {
      throw at.refusal("IN needs a property on its left");
    }
    return negated ? new Not(new In(property, values)) : new In(property, values);
  }

  static Expression search(
      Expression value, boolean negated, BiPredicate<String, String> finds, String part, Token at) {
    if (value.type() != ValueType.TEXT) {
      throw at.refusal(at.text() + " needs a property or a string on its left");
    }
    // In RocketMQ the empty string is neither found nor missing.
    return new Search(value, text -> !part.isEmpty() && finds.test(text, part) != negated);
  }

  private static boolean isNull(Expression operand) {
    return operand instanceof Literal literal && literal.value() == null;
  }

  private static boolean hasOrder(Expression operand) {
    return operand instanceof Property || operand.type() == ValueType.NUMBER;
  }
}
