package io.basaltmq.common.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** File changes that survive a power cut. What they create is its owner's alone. */
public final class DurableFiles {
  private DurableFiles() {}

  /** After a crash the file holds either all of its old content or all of the new. */
  public static void replace(Path file, byte[] content) throws IOException {
    if (!Files.isDirectory(directoryOf(file))) {
      createDirectory(directoryOf(file));
    }
    moveIntoPlace(file, content);
  }

  /** Like {@link #replace}, for a file whose owner and permissions must stay as they are. */
  public static void replaceKeepingAccess(Path file, byte[] content) throws IOException {
    Files.copy(
        file,
        nextOf(file),
        StandardCopyOption.COPY_ATTRIBUTES,
        StandardCopyOption.REPLACE_EXISTING);
    try {
      moveIntoPlace(file, content);
    } finally {
      Files.deleteIfExists(nextOf(file));
    }
  }

  private static Path directoryOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }

  private static Path nextOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".next");
  }

  private static void moveIntoPlace(Path file, byte[] content) throws IOException {
    Path next = nextOf(file);
    try (FileChannel out =
        FileChannel.open(
            next,
            Set.of(
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                StandardOpenOption.TRUNCATE_EXISTING),
            OwnerOnly.FILE)) {
      for (var bytes = ByteBuffer.wrap(content); bytes.hasRemaining(); ) {
        out.write(bytes);
      }
      out.force(true);
    }
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    syncDirectory(directoryOf(file));
  }

  /** Creates the directory, and those above it, if need be. */
  public static void createDirectory(Path directory) throws IOException {
    Path parent = directory.toAbsolutePath().getParent();
    if (parent == null) {
      return;
    }
    if (!Files.isDirectory(parent)) {
      createDirectory(parent);
    }
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory, OwnerOnly.DIRECTORY);
    }
    // Also if it was there: a process that made it may have been killed before its sync.
    if (Files.isWritable(parent) && Files.isReadable(parent)) {
      syncDirectory(parent);
    }
  }

  /** Deletes a file, or a directory with all that it holds. It follows no link. */
  public static void deleteTree(Path path) throws IOException {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      emptyDirectory(path, LinkOption.NOFOLLOW_LINKS);
      Files.delete(path);
    }
  }

  public static void emptyDirectory(Path directory, LinkOption... links) throws IOException {
    try {
      if (Files.isDirectory(directory, links)) {
        MoreFiles.deleteDirectoryContents(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (FileSystemException summary) {
      // Only the suppressed ones name a file and a cause.
      throw summary.getSuppressed().length > 0
              && summary.getSuppressed()[0] instanceof IOException first
          ? first
          : summary;
    }
  }

  /**
   * Syncs a file that is not written anew after a failure.
   *
   * @throws SyncFailedException which is final: the kernel may have marked the pages as clean, so a
   *     second sync would succeed without writing them
   */
  public static void sync(FileChannel file, Path path) throws SyncFailedException {
    try {
      file.force(false);
    } catch (IOException e) {
      var failure = new SyncFailedException("cannot sync " + path + ": " + e.getMessage());
      failure.initCause(e);
      throw failure;
    }
  }

  /** Makes the creation, renaming and deletion of the directory's files durable. */
  public static void syncDirectory(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    }
  }
}
