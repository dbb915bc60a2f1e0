package io.basaltmq.simulation;

import com.google.common.collect.Sets;
import io.basaltmq.simulation.Faults.Operation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Iterator;
import java.util.Random;
import java.util.Set;
import org.apache.lucene.tests.mockfile.FilterFileChannel;
import org.apache.lucene.tests.mockfile.FilterFileSystemProvider;

/** A file system over a real directory, which fails as it is told and keeps its image in step. */
final class FaultyDisk extends FilterFileSystemProvider {
  private final Path root;
  private final DiskImage image;
  private final Faults faults;
  private final Random random;

  FaultyDisk(Path root, Faults faults, Random random) {
    super("faulty://", root.getFileSystem());
    this.root = root;
    this.image = new DiskImage(root, random);
    this.faults = faults;
    this.random = random;
  }

  Path root() {
    return wrapPath(root);
  }

  void cutPower() throws IOException {
    image.cutPower();
  }

  @Override
  public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
    if (Files.exists(toDelegate(directory))) {
      throw new FileAlreadyExistsException(directory.toString());
    }
    faults.strike(Operation.WRITE);
    super.createDirectory(directory, attributes);
    image.created(toDelegate(directory), true);
  }

  @Override
  public void delete(Path path) throws IOException {
    faults.strike(Operation.OTHER);
    image.deleting(toDelegate(path));
    super.delete(path);
  }

  @Override
  public boolean deleteIfExists(Path path) throws IOException {
    boolean exists = Files.exists(toDelegate(path));
    if (exists) {
      delete(path);
    }
    return exists;
  }

  @Override
  public void move(Path from, Path to, CopyOption... options) throws IOException {
    faults.strike(Operation.OTHER);
    image.moving(toDelegate(from), toDelegate(to));
    super.move(from, to, options);
  }

  /** In the order of the names, so that a seed repeats on any file system. */
  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path directory, DirectoryStream.Filter<? super Path> filter) throws IOException {
    try (DirectoryStream<Path> found = super.newDirectoryStream(directory, filter)) {
      Set<Path> sorted = Sets.newTreeSet(found);
      return new DirectoryStream<>() {
        @Override
        public Iterator<Path> iterator() {
          return sorted.iterator();
        }

        @Override
        public void close() {}
      };
    }
  }

  @Override
  public OutputStream newOutputStream(Path path, OpenOption... options) throws IOException {
    return Channels.newOutputStream(
        newFileChannel(
            path,
            Set.of(
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                StandardOpenOption.TRUNCATE_EXISTING)));
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return newFileChannel(path, options, attributes);
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    Path real = toDelegate(path);
    boolean creates = options.contains(StandardOpenOption.CREATE) && image.find(real) == null;
    if (creates) {
      faults.strike(Operation.WRITE);
    }
    FileChannel opened = super.newFileChannel(path, options, attributes);
    if (creates) {
      image.created(real, false);
    }
    DiskImage.Inode inode = image.find(real);
    if (options.contains(StandardOpenOption.TRUNCATE_EXISTING)) {
      inode.truncated(0);
    }
    return inode == null ? opened : new FaultyChannel(opened, inode, real);
  }

  private final class FaultyChannel extends FilterFileChannel {
    private final DiskImage.Inode inode;
    private final Path path;

    FaultyChannel(FileChannel real, DiskImage.Inode inode, Path path) {
      super(real);
      this.inode = inode;
      this.path = path;
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
      int count = write(bytes, position());
      position(position() + count);
      return count;
    }

    /** Some writes are short, so that a fault can fall within what the caller meant as one. */
    @Override
    public int write(ByteBuffer bytes, long position) throws IOException {
      faults.strike(Operation.WRITE);
      int count =
          random.nextInt(4) == 0 ? 1 + random.nextInt(bytes.remaining()) : bytes.remaining();
      count = super.write(bytes.slice(bytes.position(), count), position);
      bytes.position(bytes.position() + count);
      inode.written(position, count);
      if (random.nextInt(16) == 0) {
        image.writeBack(inode, path);
      }
      return count;
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
      faults.strike(Operation.OTHER);
      inode.truncated(size);
      return super.truncate(size);
    }

    @Override
    public void force(boolean withMetadata) throws IOException {
      try {
        faults.strike(Operation.SYNC);
      } catch (IOException e) {
        if (!faults.isDead()) {
          image.syncFailed(inode, path);
        }
        throw e;
      }
      image.synced(inode, path);
    }
  }
}
