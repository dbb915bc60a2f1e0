package io.basaltmq.common.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** File changes that survive a power cut. */
public final class DurableFiles {
  private DurableFiles() {}

  /** After a crash the file holds either all of its old content or all of the new. */
  public static void replace(Path file, byte[] content) throws IOException {
    createDirectory(directoryOf(file));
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
    try (var out = new FileOutputStream(next.toFile())) {
      out.write(content);
      out.getFD().sync();
    }
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    syncDirectory(directoryOf(file));
  }

  /** Creates the directory, and those above it, if need be. */
  public static void createDirectory(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Path parent = directoryOf(directory);
      createDirectory(parent);
      Files.createDirectories(directory);
      syncDirectory(parent);
    }
  }

  /** Deletes a file, or a directory with all that it holds. It follows no link. */
  public static void deleteTree(Path path) throws IOException {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  public static void emptyDirectory(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      MoreFiles.deleteDirectoryContents(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Makes the creation, renaming and deletion of the directory's files durable. */
  public static void syncDirectory(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    }
  }
}
