package io.basaltmq.store.file;

import com.google.common.primitives.Ints;
import io.basaltmq.store.file.log.Damage;
import io.basaltmq.store.file.log.LogFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The size of a store's segments, as its file states it, checked against the segments themselves.
 *
 * @param stated whether the file is there, and right
 * @param damage what is wrong with the file, if it is there
 */
public record SegmentSize(int bytes, boolean stated, Optional<Damage> damage) {
  public static SegmentSize of(StoreLayout store) throws IOException {
    Path file = store.segmentSizeFile();
    List<Long> starts = LogFiles.startsIn(store.commitLog());
    List<Long> lengths =
        starts.stream()
            .map(start -> store.commitLog().resolve(LogFiles.nameOf(start)).toFile().length())
            .toList();
    int evident = evidentFrom(starts, lengths);
    OptionalInt number = StoreLayout.numberIn(file);
    if (number.isEmpty()) {
      return new SegmentSize(
          evident,
          false,
          Files.exists(file)
              ? Optional.of(new Damage(file, 0L, "should hold the size of a segment"))
              : Optional.empty());
    }
    int said = number.getAsInt();
    // The segments may be the damaged ones. They are believed if two neighbours agree on the size,
    // or if the number is just the start of it.
    boolean contradicted =
        said != evident
            && lengths.contains((long) evident)
            && (gaps(starts).anyMatch(gap -> gap == evident)
                || starts.get(0) % said != 0
                || Integer.toString(evident).startsWith(Integer.toString(said)));
    if (!contradicted || starts.stream().anyMatch(start -> start % evident != 0)) {
      return new SegmentSize(said, true, Optional.empty());
    }
    String problem = "says %d, but the segments have %d bytes".formatted(said, evident);
    return new SegmentSize(evident, false, Optional.of(new Damage(file, 0L, problem)));
  }

  private static LongStream gaps(List<Long> starts) {
    return IntStream.range(1, starts.size()).mapToLong(i -> starts.get(i) - starts.get(i - 1));
  }

  /** A file may be cut short, but two neighbours' names cannot be wrong. */
  private static int evidentFrom(List<Long> starts, List<Long> lengths) {
    OptionalLong nearest = gaps(starts).min();
    long longest = lengths.stream().mapToLong(Long::longValue).max().orElse(0);
    return Ints.saturatedCast(
        Math.max(1, longest > 0 ? Math.min(longest, nearest.orElse(longest)) : nearest.orElse(0)));
  }
}
