package io.basaltmq.filter;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node of a parsed filter. The parser has checked its operands' types. */
sealed interface Expression {
  enum ValueType {
    TEXT,
    NUMBER,
    CONDITION
  }

  /** The value, or null for an absent property and for a condition that is unknown. */
  @Nullable Object evaluate(Function<String, @Nullable String> properties);

  default ValueType type() {
    return ValueType.CONDITION;
  }

  record Literal(ValueType type, @Nullable Object value) implements Expression {
    @Override
    public @Nullable Object evaluate(Function<String, @Nullable String> properties) {
      return value;
    }
  }

  record Property(String name) implements Expression {
    @Override
    public @Nullable Object evaluate(Function<String, @Nullable String> properties) {
      return properties.apply(name);
    }

    @Override
    public ValueType type() {
      return ValueType.TEXT;
    }
  }

  /** A property that stands for a condition. RocketMQ never finds it true, even for "true". */
  record BareProperty(Property property) implements Expression {
    @Override
    public @Nullable Object evaluate(Function<String, @Nullable String> properties) {
      return property.evaluate(properties) == null ? null : Boolean.FALSE;
    }
  }

  record Not(Expression operand) implements Expression {
    @Override
    public @Nullable Object evaluate(Function<String, @Nullable String> properties) {
      return operand.evaluate(properties) instanceof Boolean truth ? !truth : null;
    }
  }

  /** A whole chain of ORs, which true decides, or of ANDs, which false decides. */
  record Junction(boolean decisive, List<Expression> operands) implements Expression {
    @Override
    public @Nullable Object evaluate(Function<String, @Nullable String> properties) {
      boolean unknown = false;
      for (Expression operand : operands) {
        if (!(operand.evaluate(properties) instanceof Boolean truth)) {
          unknown = true;
        } else if (truth == decisive) {
          return decisive;
        }
      }
      return unknown ? null : !decisive;
    }
  }

  record IsNull(Expression operand) implements Expression {
    @Override
    public Object evaluate(Function<String, @Nullable String> properties) {
      return operand.evaluate(properties) == null;
    }
  }

  /** Unlike SQL's: two nulls are equal, and a null on the right alone makes it false. */
  record Equal(Expression left, Expression right) implements Expression {
    @Override
    public @Nullable Object evaluate(Function<String, @Nullable String> properties) {
      Object first = left.evaluate(properties);
      Object second = right.evaluate(properties);
      if (second == null) {
        return first == null;
      }
      return first == null ? null : Values.equal(first, second);
    }
  }

  /** True when {@code accepts} takes the sign of left less right. */
  record Order(Expression left, IntPredicate accepts, Expression right) implements Expression {
    @Override
    public @Nullable Object evaluate(Function<String, @Nullable String> properties) {
      Object first = left.evaluate(properties);
      Object second = right.evaluate(properties);
      return (first == null || second == null) ? null : accepts.test(Values.compare(first, second));
    }
  }

  record In(Property property, Set<String> values) implements Expression {
    @Override
    public @Nullable Object evaluate(Function<String, @Nullable String> properties) {
      return property.evaluate(properties) instanceof String text ? values.contains(text) : null;
    }
  }

  /** CONTAINS and its kin, negated or not. An absent property makes it false, never unknown. */
  record Search(Expression operand, Predicate<String> accepts) implements Expression {
    @Override
    public Object evaluate(Function<String, @Nullable String> properties) {
      return operand.evaluate(properties) instanceof String text && accepts.test(text);
    }
  }
}
