package io.basaltmq.remoting.protocol;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;

/** Reads the booleans that Jackson does not: the C++ client writes them as "0" and "1". */
final class WireBoolean extends DeserializationProblemHandler {
  static boolean isTrue(byte[] text, int from, int to) {
    return to - from == 1 ? text[from] == '1' : to - from == 4 && spellsTrue(text, from);
  }

  private static boolean spellsTrue(byte[] text, int from) {
    for (int i = 0; i < 4; i++) {
      if (Character.toLowerCase((char) text[from + i]) != "true".charAt(i)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Object handleWeirdStringValue(
      DeserializationContext context, Class<?> type, String text, String failure) {
    boolean isBoolean = type == boolean.class || type == Boolean.class;
    return isBoolean && (text.equals("0") || text.equals("1")) ? text.equals("1") : NOT_HANDLED;
  }
}
