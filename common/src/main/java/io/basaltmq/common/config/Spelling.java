package io.basaltmq.common.config;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that was probably meant. */
final class Spelling {
  private Spelling() {}

  /**
   * The earliest of the closest names, unless more than a third of the word would have to change.
   */
  static Optional<String> nearest(String word, Collection<String> names) {
    String nearest = null;
    int least = Math.max(2, word.length() / 3) + 1;
    for (String name : names) {
      if (Math.abs(name.length() - word.length()) < least) {
        int distance = editDistance(Ascii.toLowerCase(word), Ascii.toLowerCase(name));
        if (distance < least) {
          nearest = name;
          least = distance;
        }
      }
    }
    return Optional.ofNullable(nearest);
  }

  private static int editDistance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replacing = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replacing, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
