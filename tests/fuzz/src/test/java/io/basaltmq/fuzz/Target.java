package io.basaltmq.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A parser, with what must be true of it for any bytes. */
public interface Target {
  /** Inputs that the parser accepts, from which others are made. */
  List<byte[]> seeds() throws IOException;

  /**
   * Throws if the parser is at fault.
   *
   * @return whether the parser accepted the input
   */
  boolean check(byte[] input) throws IOException;

  /** How many mutated inputs the default build tries. */
  default int quickRuns() {
    return 2000;
  }

  static List<byte[]> texts(String... seeds) {
    return Stream.of(seeds).map(seed -> seed.getBytes(UTF_8)).toList();
  }

  /** An assertion that costs the fuzzer little. */
  static void same(Object actual, Object expected, String what) {
    if (!Objects.deepEquals(actual, expected)) {
      assertThat(actual).as(what).isEqualTo(expected);
    }
  }

  static void holds(boolean condition, String what) {
    same(condition, true, what);
  }
}
