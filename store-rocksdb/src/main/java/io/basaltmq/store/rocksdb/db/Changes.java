package io.basaltmq.store.rocksdb.db;

import io.basaltmq.common.message.ByteSink;
import java.util.function.ToIntFunction;

/**
 * Changes to one database, which it writes atomically. They are kept in the form of RocksDB's own
 * write batch, so that they cross into native code once and need no closing.
 */
public final class Changes {
  private static final int SEQUENCE_BYTES = Long.BYTES;
  private static final int HEADER_BYTES = SEQUENCE_BYTES + Integer.BYTES;
  private static final int DELETE = 0x4;
  private static final int PUT = 0x5;
  private static final int DELETE_RANGE = 0xE;

  private final ToIntFunction<Family<?, ?>> familyIds;
  private final ByteSink batch = new ByteSink(256);
  private final ByteSink field = new ByteSink(64);
  private int count;

  Changes(ToIntFunction<Family<?, ?>> familyIds) {
    this.familyIds = familyIds;
    batch.reserve(HEADER_BYTES);
  }

  public <K, V> void put(Family<K, V> family, K key, V value) {
    begin(PUT, family);
    putField(family.keys(), key);
    putField(family.values(), value);
  }

  public <K> void delete(Family<K, ?> family, K key) {
    begin(DELETE, family);
    putField(family.keys(), key);
  }

  /** Deletes from one key up to, and without, the other. Many small ranges slow every read. */
  public <K> void deleteRange(Family<K, ?> family, K from, K to) {
    begin(DELETE_RANGE, family);
    putField(family.keys(), from);
    putField(family.keys(), to);
  }

  public int count() {
    return count;
  }

  public int bytes() {
    return batch.size();
  }

  byte[] toWriteBatch() {
    batch.setInt(SEQUENCE_BYTES, Integer.reverseBytes(count));
    return batch.toArray();
  }

  private void begin(int tag, Family<?, ?> family) {
    count++;
    batch.putByte(tag);
    putVarint(familyIds.applyAsInt(family));
  }

  private <T> void putField(Codec<T> codec, T value) {
    field.truncate(0);
    codec.write(value, field);
    putVarint(field.size());
    batch.put(field.array(), 0, field.size());
  }

  private void putVarint(int value) {
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      batch.putByte(rest | 0x80);
    }
    batch.putByte(rest);
  }
}
