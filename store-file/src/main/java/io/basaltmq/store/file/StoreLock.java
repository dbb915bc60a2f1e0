package io.basaltmq.store.file;

import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.StartupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second broker out, by locking the first byte of the file that RocketMQ locks. */
final class StoreLock implements AutoCloseable {
  /**
   * Closing any channel of a file drops the whole process's lock on it, so none is opened twice.
   */
  private static final Set<Path> heldHere = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel channel;

  private StoreLock(Path root, FileChannel channel) {
    this.root = root;
    this.channel = channel;
  }

  static StoreLock acquire(Path storeRoot) throws IOException {
    Path root = storeRoot.toRealPath();
    if (!heldHere.add(root)) {
      throw inUse(storeRoot);
    }
    try (var opened = new CloseStack()) {
      opened.push(() -> heldHere.remove(root));
      FileChannel channel =
          opened.push(
              FileChannel.open(
                  root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
      if (channel.tryLock(0, 1, false) == null) {
        throw inUse(storeRoot);
      }
      opened.release();
      return new StoreLock(root, channel);
    }
  }

  private static StartupException inUse(Path root) {
    return new StartupException(
        "The store %s is in use: another broker holds its lock file. Stop that one, or set another storePathRootDir."
            .formatted(root));
  }

  @Override
  public void close() throws IOException {
    channel.close();
    heldHere.remove(root);
  }
}
