package io.basaltmq.simulation;

import com.google.common.collect.Sets;
import io.basaltmq.common.lifecycle.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;

/**
 * What a disk holds of a tree of real files. A sync makes one file's bytes, or one directory's
 * names, durable. A power cut keeps or loses every other sector and name, each on its own.
 */
final class DiskImage {
  private static final int SECTOR_BYTES = 512;

  /** A file or a directory, whatever its name. */
  static final class Inode {
    private final boolean directory;
    private final Map<String, Inode> names = new TreeMap<>();
    private Map<String, Inode> durableNames = Map.of();
    private byte[] durable = new byte[0];
    private byte[] cached = new byte[0];

    /** Linux marks pages clean when their write fails, so a later sync passes over them. */
    private final BitSet forgotten = new BitSet();

    private Inode(boolean directory) {
      this.directory = directory;
    }

    void written(long position, long bytes) {
      forgotten.clear(
          (int) (position / SECTOR_BYTES), (int) ((position + bytes - 1) / SECTOR_BYTES) + 1);
    }

    void truncated(long size) {
      forgotten.clear((int) (size / SECTOR_BYTES), Integer.MAX_VALUE);
    }
  }

  private final Path root;
  private final Random random;
  private Inode top = new Inode(true);

  DiskImage(Path root, Random random) {
    this.root = root;
    this.random = random;
  }

  /** Null for what was made behind the image's back, as RocksDB's files are. */
  Inode find(Path path) {
    if (path.equals(root)) {
      return top;
    }
    Inode parent = path.startsWith(root) ? find(path.getParent()) : null;
    return parent == null ? null : parent.names.get(nameOf(path));
  }

  void created(Path path, boolean directory) {
    find(path.getParent()).names.putIfAbsent(nameOf(path), new Inode(directory));
  }

  /** Call it while the file is still there, since a power cut may bring it back. */
  void deleting(Path path) throws IOException {
    Inode inode = find(path);
    if (inode != null) {
      readCached(inode, path);
      find(path.getParent()).names.remove(nameOf(path));
    }
  }

  void moving(Path from, Path to) throws IOException {
    deleting(to);
    find(to.getParent()).names.put(nameOf(to), find(from.getParent()).names.remove(nameOf(from)));
  }

  void synced(Inode inode, Path path) throws IOException {
    if (inode.directory) {
      inode.durableNames = Map.copyOf(inode.names);
    } else {
      readCached(inode, path);
      inode.durable = mix(inode, inode.cached.length, sector -> true);
    }
  }

  /** Some of the file reaches the disk, and the kernel gives up on the rest. */
  void syncFailed(Inode inode, Path path) throws IOException {
    if (!inode.directory) {
      readCached(inode, path);
      inode.durable = mix(inode, inode.cached.length, sector -> random.nextBoolean());
      for (int at = 0; at < inode.cached.length; at += SECTOR_BYTES) {
        int to = Math.min(at + SECTOR_BYTES, inode.cached.length);
        if (!Arrays.equals(inode.cached, at, to, inode.durable, at, to)) {
          inode.forgotten.set(at / SECTOR_BYTES);
        }
      }
    }
  }

  /** The kernel writes some sectors in its own time, so a cut can leave a version in between. */
  void writeBack(Inode inode, Path path) throws IOException {
    readCached(inode, path);
    inode.durable =
        mix(
            inode,
            Math.max(inode.durable.length, inode.cached.length),
            sector -> random.nextBoolean());
  }

  /** Rewrites the real files as the next boot finds them. Nothing may have them open. */
  void cutPower() throws IOException {
    readCached(top, root);
    double keptShare = new double[] {0, 0.5, 0.9}[random.nextInt(3)];
    top = survivorOf(top, true, root, () -> random.nextDouble() < keptShare);
  }

  private Inode survivorOf(Inode inode, boolean inPlace, Path path, BooleanSupplier keeps)
      throws IOException {
    var survivor = new Inode(inode.directory);
    if (!inode.directory) {
      int length = keeps.getAsBoolean() ? inode.cached.length : inode.durable.length;
      survivor.durable = mix(inode, length, sector -> keeps.getAsBoolean());
      if (!inPlace || !Arrays.equals(survivor.durable, inode.cached)) {
        Files.write(path, survivor.durable);
      }
      return survivor;
    }
    if (!inPlace) {
      Files.createDirectory(path);
    }
    for (String name :
        new TreeSet<>(Sets.union(inode.names.keySet(), inode.durableNames.keySet()))) {
      Inode now = inode.names.get(name);
      Inode before = inode.durableNames.get(name);
      Inode kept = now == before || keeps.getAsBoolean() ? now : before;
      if (kept != now) {
        DurableFiles.deleteTree(path.resolve(name));
      }
      if (kept != null) {
        survivor.names.put(
            name, survivorOf(kept, inPlace && kept == now, path.resolve(name), keeps));
      }
    }
    survivor.durableNames = Map.copyOf(survivor.names);
    return survivor;
  }

  /** The durable bytes at this length, with the cached ones in the sectors that are chosen. */
  private static byte[] mix(Inode file, int length, IntPredicate takesCached) {
    byte[] bytes = Arrays.copyOf(file.durable, length);
    int common = Math.min(length, file.cached.length);
    for (int sector = 0, at = 0; at < common; sector++, at += SECTOR_BYTES) {
      if (!file.forgotten.get(sector) && takesCached.test(sector)) {
        System.arraycopy(file.cached, at, bytes, at, Math.min(SECTOR_BYTES, common - at));
      }
    }
    return bytes;
  }

  private static void readCached(Inode inode, Path path) throws IOException {
    if (!inode.directory) {
      inode.cached = Files.readAllBytes(path);
    }
    for (Map.Entry<String, Inode> child : inode.names.entrySet()) {
      readCached(child.getValue(), path.resolve(child.getKey()));
    }
  }

  private static String nameOf(Path path) {
    return path.getFileName().toString();
  }
}
