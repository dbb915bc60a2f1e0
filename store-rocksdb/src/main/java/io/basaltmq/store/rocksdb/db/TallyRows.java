package io.basaltmq.store.rocksdb.db;

import io.basaltmq.store.file.pending.Tally;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The counts by topic that a view of pending messages keeps beside its rows. */
public final class TallyRows {
  public static final Family<String, Tally> FAMILY =
      new Family<>(
          "tallies",
          Codec.TEXT,
          new Codec<>(
              (tally, out) -> {
                out.putLong(tally.pending());
                out.putLong(tally.orphans());
                out.putLong(tally.resetAt());
              },
              in -> new Tally(in.getLong(), in.getLong(), in.getLong())));

  private TallyRows() {}

  public static Map<String, Tally> read(Database rows) throws IOException {
    Map<String, Tally> tallies = new HashMap<>();
    rows.forEach(FAMILY, tallies::put);
    return tallies;
  }

  public static void write(Map<String, Tally> changed, Changes changes) {
    changed.forEach(
        (topic, tally) -> {
          if (tally.isEmpty()) {
            changes.delete(FAMILY, topic);
          } else {
            changes.put(FAMILY, topic, tally);
          }
        });
  }
}
