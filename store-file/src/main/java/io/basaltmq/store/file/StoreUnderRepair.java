package io.basaltmq.store.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A store that is locked for a repair, whatever state its files are in. */
public final class StoreUnderRepair implements AutoCloseable {
  private final StoreLayout store;
  private final StoreLock lock;

  private StoreUnderRepair(StoreLayout store, StoreLock lock) {
    this.store = store;
    this.lock = lock;
  }

  public static StoreUnderRepair begin(StoreLayout store) throws IOException {
    if (Files.exists(store.restoreMark())) {
      throw new IOException(StoreUnderRestore.unfinished(store));
    }
    if (store.hasRocketMqFiles()
        && !Files.exists(store.formatFile())
        && !Files.exists(store.takeoverFile())) {
      throw new IOException(
          store.root() + " is RocketMQ's store, which is not ours to repair. Nothing was changed.");
    }
    return new StoreUnderRepair(store, StoreLock.acquire(store.root()));
  }

  /** Writes anew those files that describe the log and are damaged, and names them. */
  public List<Path> restate(int segmentBytes) throws IOException {
    List<Path> rewritten = new ArrayList<>();
    if (StoreLayout.numberIn(store.formatFile()).isEmpty()) {
      StoreLayout.writeNumber(store.formatFile(), StoreLayout.FORMAT);
      rewritten.add(store.formatFile());
    }
    if (StoreLayout.numberIn(store.segmentSizeFile()).orElse(0) != segmentBytes) {
      StoreLayout.writeNumber(store.segmentSizeFile(), segmentBytes);
      rewritten.add(store.segmentSizeFile());
    }
    return rewritten;
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
