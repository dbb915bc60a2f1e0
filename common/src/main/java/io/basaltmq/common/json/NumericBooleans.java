package io.basaltmq.common.json;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;

/** Reads the booleans that Jackson does not: the C++ client writes them as "0" and "1". */
final class NumericBooleans extends DeserializationProblemHandler {
  @Override
  public Object handleWeirdStringValue(
      DeserializationContext context, Class<?> type, String text, String failure) {
    boolean isBoolean = type == boolean.class || type == Boolean.class;
    return isBoolean && (text.equals("0") || text.equals("1")) ? text.equals("1") : NOT_HANDLED;
  }
}
