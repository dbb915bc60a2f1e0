package io.basaltmq.compat.support;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import io.basaltmq.harness.Product;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Puts the reason of a {@link Differs} or {@link OursOnly} into the report of a run on stock. */
final class SkipOnStock implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return findAnnotation(context.getElement(), Differs.class)
        .map(Differs::value)
        .or(() -> findAnnotation(context.getElement(), OursOnly.class).map(OursOnly::value))
        .filter(reason -> Specs.UNDER_TEST == Product.STOCK)
        .map(ConditionEvaluationResult::disabled)
        .orElse(ConditionEvaluationResult.enabled("applies to " + Specs.UNDER_TEST));
  }
}
