package io.basaltmq.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded mutations without coverage, so that every build tries the same inputs. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QuickFuzzTest {
  private static final byte[] TELLING_BYTES =
      "\0\1\2\n\r \"'\\{}[],:=#-0u\177\200\377".getBytes(ISO_8859_1);

  static Set<String> names() {
    return Targets.BY_NAME.keySet();
  }

  @ParameterizedTest
  @MethodSource("names")
  void mutatedInputsFindNoFault(String name) throws IOException {
    Target target = Targets.BY_NAME.get(name).get();
    List<byte[]> seeds = target.seeds();
    for (byte[] seed : seeds) {
      assertThat(check(target, seed)).as("accepts the seed %d", seeds.indexOf(seed)).isTrue();
    }

    var random = new Random(1);
    int accepted = 0;
    for (int run = 0; run < target.quickRuns(); run++) {
      byte[] input = seeds.get(random.nextInt(seeds.size()));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        input = mutate(input, random);
      }
      accepted += check(target, input) ? 1 : 0;
    }
    assertThat(accepted)
        .as("some are accepted, and some are not")
        .isBetween(1, target.quickRuns() - 1);
  }

  private static boolean check(Target target, byte[] input) {
    try {
      return Targets.check(target, input);
    } catch (IOException | RuntimeException | AssertionError fault) {
      throw new AssertionError("the input in hex: " + HexFormat.of().formatHex(input), fault);
    }
  }

  /** Replaces a short run of bytes, which may be empty, by another. */
  private static byte[] mutate(byte[] input, Random random) {
    int from = random.nextInt(input.length + 1);
    int copied = random.nextInt(input.length + 1);
    byte[] replacement =
        switch (random.nextInt(5)) {
          case 0 -> new byte[0];
          case 1 -> new byte[] {(byte) random.nextInt(256)};
          case 2 -> Ints.toByteArray(random.nextInt() >> random.nextInt(32));
          case 3 ->
              Arrays.copyOfRange(
                  input, copied, Math.min(input.length, copied + random.nextInt(20)));
          default -> new byte[] {TELLING_BYTES[random.nextInt(TELLING_BYTES.length)]};
        };
    int to =
        Math.min(
            input.length, from + (random.nextBoolean() ? replacement.length : random.nextInt(4)));
    return Bytes.concat(
        Arrays.copyOf(input, from), replacement, Arrays.copyOfRange(input, to, input.length));
  }
}
