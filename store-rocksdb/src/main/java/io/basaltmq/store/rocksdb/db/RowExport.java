package io.basaltmq.store.rocksdb.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.basaltmq.common.message.ByteSink;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Snapshot;

/**
 * Every row of every family of a database as it was at one moment, as a stream of bytes in pages. A
 * row is its family's name, its key and its value, each after an int32 length. That is part of the
 * backup's format.
 */
public final class RowExport implements AutoCloseable {
  private static final int IMPORT_BATCH_BYTES = 1 << 20;

  private final Database database;
  private final Snapshot snapshot;
  private final Queue<Family<?, ?>> families;
  private byte[] nextKey = new byte[0];
  private boolean closed;

  public RowExport(Database database) throws IOException {
    this.database = database;
    this.families = new ArrayDeque<>(database.rawFamilies());
    this.snapshot = database.takeSnapshot();
  }

  /** The next whole rows, which pass this size by at most one row. Empty after the last. */
  public synchronized byte[] nextPage(int bytes) throws IOException {
    if (closed) {
      throw new IOException("the export is closed");
    }
    var page = new ByteSink(4096);
    while (!families.isEmpty() && page.size() < bytes) {
      byte[] name = families.element().name().getBytes(UTF_8);
      database.scanSnapshot(
          snapshot,
          families.element(),
          nextKey,
          (key, value) -> {
            for (byte[] field : List.of(name, key, value)) {
              page.putInt(field.length);
              page.put(field);
            }
            nextKey = Arrays.copyOf(key, key.length + 1);
            return page.size() < bytes;
          });
      if (page.size() < bytes) {
        families.remove();
        nextKey = new byte[0];
      }
    }
    return page.toArray();
  }

  /** Durably writes the rows of an export into a database, which must have their families. */
  public static void importInto(Database database, InputStream export) throws IOException {
    Map<String, Family<byte[], byte[]>> known =
        Maps.uniqueIndex(database.rawFamilies(), Family::name);
    Changes changes = database.newChanges();
    for (byte[] name; (name = nextField(export)) != null; ) {
      Family<byte[], byte[]> family = known.get(new String(name, UTF_8));
      byte[] key = nextField(export);
      byte[] value = nextField(export);
      if (key == null || value == null) {
        throw cutShort();
      }
      if (family == null) {
        throw new IOException(
            "The metadata has rows of \"%s\", which only a newer version of BasaltMQ knows."
                .formatted(new String(name, UTF_8)));
      }
      changes.put(family, key, value);
      if (changes.bytes() >= IMPORT_BATCH_BYTES) {
        database.write(changes);
        changes = database.newChanges();
      }
    }
    database.write(changes);
    database.flush();
  }

  private static byte @Nullable [] nextField(InputStream export) throws IOException {
    byte[] prefix = export.readNBytes(Integer.BYTES);
    if (prefix.length == 0) {
      return null;
    }
    int length = prefix.length == Integer.BYTES ? Ints.fromByteArray(prefix) : -1;
    byte[] field = export.readNBytes(Math.max(0, length));
    if (field.length != length) {
      throw cutShort();
    }
    return field;
  }

  private static IOException cutShort() {
    return new IOException("The metadata ends within a row.");
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      database.release(snapshot);
    }
  }
}
