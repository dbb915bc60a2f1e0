package io.basaltmq.store.file.slots;

import static java.util.Objects.requireNonNull;

import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.store.file.engine.Tally;
import io.basaltmq.store.file.view.UnusableIndexException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file engine's tables, with its tallies and checkpoint. A crash takes it back to its last flush,
 * from where the log is replayed.
 */
public final class SlotStore implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(SlotStore.class);

  private final Path manifest;
  private final List<SlotTable> tables;
  private final CloseStack files;
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private final Map<String, Integer> numbers = new ConcurrentHashMap<>();
  private final Map<Integer, String> names = new ConcurrentHashMap<>();
  private volatile long checkpoint;
  private volatile long origin;

  private SlotStore(Path manifest, List<SlotTable> tables, CloseStack files) {
    this.manifest = manifest;
    this.tables = tables;
    this.files = files;
  }

  /** One that is damaged is replaced by an empty one, for the log to rebuild. */
  public static SlotStore open(Path directory, List<SlotLayout> layouts) throws IOException {
    try {
      return load(directory, layouts);
    } catch (UnusableIndexException e) {
      log.error("An index does not open, and will be rebuilt: {}", e.toString());
      DurableFiles.emptyDirectory(directory);
      return load(directory, layouts);
    }
  }

  private static SlotStore load(Path directory, List<SlotLayout> layouts) throws IOException {
    DurableFiles.createDirectory(directory);
    try (var opened = new CloseStack()) {
      var files = opened.push(new CloseStack());
      List<SlotTable> tables = new ArrayList<>();
      for (SlotLayout layout : layouts) {
        tables.add(files.push(new SlotTable(directory, layout)));
      }
      var store = new SlotStore(directory.resolve("manifest"), tables, files);
      Optional<ByteBuffer> saved = Manifest.read(store.manifest);
      if (saved.isPresent()) {
        store.readFrom(saved.get());
      }
      opened.release();
      return store;
    }
  }

  /** The table of the layout at this index. */
  public SlotTable table(int index) {
    return tables.get(index);
  }

  /** The number that stands for a name in rows, which is given one if it is new. */
  public int numberOf(String name) {
    return numbers.computeIfAbsent(
        name,
        unused -> {
          int number = names.size();
          names.put(number, name);
          return number;
        });
  }

  public OptionalInt findNumberOf(String name) {
    Integer number = numbers.get(name);
    return number == null ? OptionalInt.empty() : OptionalInt.of(number);
  }

  public String nameOf(int number) {
    return requireNonNull(names.get(number));
  }

  public long checkpoint() {
    return checkpoint;
  }

  public long origin() {
    return origin;
  }

  public Map<String, Tally> tallies() {
    return Map.copyOf(tallies);
  }

  /** Ends a commit, whose changes the tables have taken. */
  public void commit(Map<String, Tally> changed, long newCheckpoint) {
    changed.forEach(
        (topic, tally) -> tallies.compute(topic, (name, old) -> tally.isEmpty() ? null : tally));
    checkpoint = newCheckpoint;
  }

  public void startOver(long newOrigin) throws IOException {
    tables.forEach(SlotTable::clear);
    tallies.clear();
    origin = newOrigin;
    checkpoint = newOrigin;
    flush();
  }

  public void flush() throws IOException {
    for (SlotTable table : tables) {
      table.dropDeadStart();
      table.sync();
    }
    Manifest.write(manifest, this::writeTo);
    for (SlotTable table : tables) {
      table.manifestWritten();
    }
  }

  private void writeTo(ByteSink out) {
    out.putLong(checkpoint);
    out.putLong(origin);
    // With no row left, the next start may forget the names.
    int nameCount = tables.stream().allMatch(SlotTable::isEmpty) ? 0 : names.size();
    out.putInt(nameCount);
    IntStream.range(0, nameCount).forEach(number -> Manifest.putText(nameOf(number), out));
    out.putInt(tallies.size());
    tallies.forEach(
        (topic, tally) -> {
          Manifest.putText(topic, out);
          tally.write(out);
        });
    tables.forEach(table -> table.writeTo(out));
  }

  private void readFrom(ByteBuffer in) throws IOException {
    checkpoint = in.getLong();
    origin = in.getLong();
    for (int count = in.getInt(); count > 0; count--) {
      var unused = numberOf(Manifest.getText(in));
    }
    for (int count = in.getInt(); count > 0; count--) {
      tallies.put(Manifest.getText(in), Tally.read(in));
    }
    for (SlotTable table : tables) {
      table.readFrom(in);
    }
  }

  @Override
  public void close() {
    files.close();
  }
}
