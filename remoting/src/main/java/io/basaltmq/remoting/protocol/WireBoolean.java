package io.basaltmq.remoting.protocol;

/** Reads a header's boolean in place. The C++ client writes true as "1". */
final class WireBoolean {
  private WireBoolean() {}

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
}
