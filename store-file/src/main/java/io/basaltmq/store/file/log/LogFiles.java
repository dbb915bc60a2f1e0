package io.basaltmq.store.file.log;

import com.google.common.base.Strings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The names of a log's segments, for those who read or copy them without opening the log. */
public record LogFiles(Path directory, int segmentBytes) {
  /** The offsets at which the directory's segments start, in order. */
  public static List<Long> startsIn(Path directory) throws IOException {
    return Segments.startsIn(directory);
  }

  public static String nameOf(long start) {
    return Strings.padStart(Long.toString(start), 20, '0');
  }

  public long startOf(long logOffset) {
    return logOffset - logOffset % segmentBytes;
  }

  /** The file that holds this offset. */
  public Path fileOf(long logOffset) {
    return directory.resolve(nameOf(startOf(logOffset)));
  }

  public Damage damageAt(long logOffset, String problem) {
    return new Damage(fileOf(logOffset), logOffset % segmentBytes, problem);
  }
}
