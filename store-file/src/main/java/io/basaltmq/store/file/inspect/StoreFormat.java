package io.basaltmq.store.file.inspect;

import io.basaltmq.store.file.SegmentSize;
import io.basaltmq.store.file.StoreLayout;
import io.basaltmq.store.file.log.Damage;
import io.basaltmq.store.file.log.LogFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Reads the files that say how a store's log is to be read. */
public final class StoreFormat {
  private StoreFormat() {}

  /**
   * The log's files, also if those that describe them are damaged.
   *
   * @throws IOException if this is no store, or one that only a newer version can read
   */
  public static LogFiles read(StoreLayout store, Consumer<Damage> damage) throws IOException {
    List<Long> starts = LogFiles.startsIn(store.commitLog());
    if (Files.exists(store.restoreMark())) {
      damage.accept(new Damage(store.restoreMark(), "a restore has not finished"));
    } else if (starts.isEmpty() && !Files.exists(store.formatFile())) {
      throw new IOException(
          "%s is not a store: there is neither %s nor a commit log in %s."
              .formatted(store.root(), store.formatFile(), store.commitLog()));
    }
    OptionalInt format = StoreLayout.numberIn(store.formatFile());
    if (format.isEmpty()) {
      damage.accept(noNumber(store.formatFile(), "the store's format number"));
    } else if (format.getAsInt() > StoreLayout.FORMAT) {
      throw new IOException(store.tooNew(format.getAsInt()));
    }
    SegmentSize size = SegmentSize.of(store);
    size.damage().ifPresent(damage);
    return new LogFiles(store.commitLog(), size.bytes());
  }

  private static Damage noNumber(Path file, String meaning) {
    return Files.exists(file)
        ? new Damage(file, 0L, "should hold " + meaning)
        : new Damage(file, "is missing");
  }
}
