package io.basaltmq.store.file.slots;

import com.google.common.math.IntMath;
import io.basaltmq.common.message.ByteSink;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rows of fixed size, in key order. A change is appended to the slot of its key's range, and a slot
 * is sorted only when it is read. One that is full, or mostly removals, is rewritten as half-full
 * ones. So memory holds only each slot's first key, however the keys cluster.
 *
 * <p>One thread changes it, and any may read. The lock guards the map of slots, and is never held
 * across a write, which can wait long for the file system.
 */
public final class SlotTable implements AutoCloseable {
  /** Set in the first word of an entry that removes its key. */
  private static final long REMOVAL = Long.MIN_VALUE;

  private final SlotLayout layout;
  private final SlotPages pages;
  private final Comparator<long[]> byKey;
  private final NavigableMap<long[], Slot> slots;

  SlotTable(Path directory, SlotLayout layout) throws IOException {
    this.layout = layout;
    this.pages = new SlotPages(directory.resolve(layout.name()), layout);
    this.byKey = (left, right) -> compareKeys(left, 0, right);
    this.slots = new TreeMap<>(byKey);
  }

  private int compareKeys(long[] words, int at, long[] key) {
    int order = Long.compare(words[at] & ~REMOVAL, key[0] & ~REMOVAL);
    for (int i = 1; order == 0 && i < layout.keyWords(); i++) {
      order = Long.compare(words[at + i], key[i]);
    }
    return order;
  }

  /** The entry that removes the row with this key. */
  public long[] removalOf(long... key) {
    long[] entry = Arrays.copyOf(key, layout.rowWords());
    entry[0] |= REMOVAL;
    return entry;
  }

  /** Applies rows and removals. Of two with one key, the later counts. */
  public void apply(List<long[]> entries) throws IOException {
    List<long[]> sorted = new ArrayList<>(entries);
    sorted.sort(byKey);
    for (int from = 0; from < sorted.size(); ) {
      from = applyToOneSlot(sorted, from);
    }
  }

  /** Returns the index of the first entry that is left. */
  private int applyToOneSlot(List<long[]> sorted, int from) throws IOException {
    Map.Entry<long[], Slot> home = slots.floorEntry(sorted.get(from));
    long[] nextRange = slots.higherKey(sorted.get(from));
    int to = from;
    int removals = 0;
    while (to < sorted.size()
        && to - from < layout.rowsPerSlot()
        && (nextRange == null || byKey.compare(sorted.get(to), nextRange) < 0)) {
      removals += sorted.get(to++)[0] < 0 ? 1 : 0;
    }
    List<long[]> added = sorted.subList(from, to);
    if (home == null) {
      // Before every range. The first takes them in, or each earlier key would get a slot.
      rewrite(slots.firstEntry(), added);
      return to;
    }
    Slot slot = home.getValue();
    int entries = slot.entries + added.size();
    if (entries > layout.rowsPerSlot() || 3 * (slot.removals + removals) > entries) {
      rewrite(home, added);
    } else {
      pages.append(slot, added);
      slot.removals += removals;
    }
    return to;
  }

  private void rewrite(Map.@Nullable Entry<long[], Slot> old, List<long[]> added)
      throws IOException {
    List<long[]> entries = old == null ? new ArrayList<>() : entriesIn(pages.read(old.getValue()));
    entries.addAll(added);
    List<long[]> rows = liveRows(entries);
    Map<long[], Slot> fresh = new TreeMap<>(byKey);
    int count = IntMath.divide(rows.size(), layout.rowsPerSlot() * 2 / 3, RoundingMode.UP);
    for (int i = 0; i < count; i++) {
      List<long[]> some = rows.subList(i * rows.size() / count, (i + 1) * rows.size() / count);
      Slot slot = pages.allocate();
      fresh.put(Arrays.copyOf(some.get(0), layout.keyWords()), slot);
      try {
        pages.append(slot, some);
      } catch (IOException e) {
        fresh.values().forEach(pages::free);
        throw e;
      }
    }
    replace(old, fresh);
  }

  private synchronized void replace(
      Map.@Nullable Entry<long[], Slot> old, Map<long[], Slot> fresh) {
    if (old != null) {
      slots.remove(old.getKey());
      pages.free(old.getValue());
    }
    slots.putAll(fresh);
  }

  private List<long[]> entriesIn(long[] words) {
    List<long[]> entries = new ArrayList<>();
    for (int at = 0; at < words.length; at += layout.rowWords()) {
      entries.add(Arrays.copyOfRange(words, at, at + layout.rowWords()));
    }
    return entries;
  }

  /** Sorts the entries, and keeps each key's last unless that is a removal. */
  private List<long[]> liveRows(List<long[]> entries) {
    entries.sort(byKey);
    List<long[]> rows = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      long[] entry = entries.get(i);
      if (entry[0] >= 0
          && (i + 1 == entries.size() || byKey.compare(entry, entries.get(i + 1)) != 0)) {
        rows.add(entry);
      }
    }
    return rows;
  }

  public synchronized Optional<long[]> get(long... key) throws IOException {
    Map.Entry<long[], Slot> home = key[0] < 0 ? null : slots.floorEntry(key);
    long[] words = home == null ? new long[0] : pages.read(home.getValue());
    for (int at = words.length - layout.rowWords(); at >= 0; at -= layout.rowWords()) {
      if (compareKeys(words, at, key) == 0) {
        return words[at] < 0
            ? Optional.empty()
            : Optional.of(Arrays.copyOfRange(words, at, at + layout.rowWords()));
      }
    }
    return Optional.empty();
  }

  /** Visits the rows from one key up to, and without, another, until the visitor returns false. */
  public void scan(long[] from, long[] to, Predicate<long[]> visitor) throws IOException {
    forEachSlot(
        from,
        to,
        (start, words) -> {
          List<long[]> entries = entriesIn(words);
          entries.removeIf(
              entry -> byKey.compare(entry, start) < 0 || byKey.compare(entry, to) >= 0);
          return liveRows(entries).stream().allMatch(visitor);
        });
  }

  /**
   * The rows in a range that have a certain word. It sorts nothing, and so is quicker than a scan.
   */
  public List<long[]> find(long[] from, long[] to, int word, LongPredicate wanted)
      throws IOException {
    Set<long[]> keys = new TreeSet<>(byKey);
    forEachSlot(
        from,
        to,
        (start, words) -> {
          for (int at = 0; at < words.length; at += layout.rowWords()) {
            if (words[at] >= 0
                && wanted.test(words[at + word])
                && compareKeys(words, at, from) >= 0
                && compareKeys(words, at, to) < 0) {
              keys.add(Arrays.copyOfRange(words, at, at + layout.keyWords()));
            }
          }
          return true;
        });
    List<long[]> rows = new ArrayList<>();
    for (long[] key : keys) {
      get(key).filter(row -> wanted.test(row[word])).ifPresent(rows::add);
    }
    return rows;
  }

  /** The visitor gets the key from which a slot is news to it, and the slot's entries. */
  private void forEachSlot(long[] from, long[] to, BiPredicate<long[], long[]> visitor)
      throws IOException {
    for (long[] next = from; next != null && byKey.compare(next, to) < 0; ) {
      long[] start = next;
      long[] words;
      synchronized (this) {
        Map.Entry<long[], Slot> home = slots.floorEntry(start);
        words = home == null ? new long[0] : pages.read(home.getValue());
        next = slots.higherKey(start);
      }
      if (!visitor.test(start, words)) {
        return;
      }
    }
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  /**
   * Frees the first slots if nothing in them is left, since no later change may ever reach them.
   */
  void dropDeadStart() throws IOException {
    while (!slots.isEmpty()
        && liveRows(entriesIn(pages.read(slots.firstEntry().getValue()))).isEmpty()) {
      replace(slots.firstEntry(), Map.of());
    }
  }

  synchronized void clear() {
    slots.values().forEach(pages::free);
    slots.clear();
  }

  void sync() throws IOException {
    pages.sync();
  }

  void writeTo(ByteSink manifest) {
    manifest.putInt(slots.size());
    slots.forEach(
        (firstKey, slot) -> {
          Arrays.stream(firstKey).forEach(manifest::putLong);
          slot.write(manifest);
        });
  }

  synchronized void readFrom(ByteBuffer manifest) throws IOException {
    for (int count = manifest.getInt(); count > 0; count--) {
      long[] firstKey = new long[layout.keyWords()];
      Arrays.setAll(firstKey, word -> manifest.getLong());
      Slot slot = Slot.read(manifest);
      pages.adopt(slot);
      slots.put(firstKey, slot);
    }
  }

  void manifestWritten() throws IOException {
    pages.manifestWritten();
  }

  @Override
  public void close() throws IOException {
    pages.close();
  }
}
