package io.basaltmq.store.file.retention;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the last check of the disk found.
 *
 * @param refusal why sends are refused, or null if the disk has room for them
 * @param holders what keeps the segments that the disk needs back, oldest first
 */
public record DiskPressure(@Nullable String refusal, List<Unread> holders) {
  static final DiskPressure NONE = new DiskPressure(null, List.of());

  private static final int NAMED_MAX = 5;

  /** The refusal and its holders in one line, which is empty if there are neither. */
  public String describe() {
    String disk = refusal != null ? refusal : "the disk is filling";
    if (holders.isEmpty()) {
      return refusal != null ? disk : "";
    }
    return "%s, and unread messages hold the log: %s%s. Have a group consume or skip them, or add disk. See docs/operations.md"
        .formatted(
            disk,
            holders.stream()
                .limit(NAMED_MAX)
                .map(Unread::toString)
                .collect(Collectors.joining("; ")),
            holders.size() > NAMED_MAX
                ? "; and %d more".formatted(holders.size() - NAMED_MAX)
                : "");
  }
}
