package io.basaltmq.common.lifecycle;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** File changes that survive a power cut. */
public final class DurableFiles {
  private DurableFiles() {}

  /** After a crash the file holds either all of its old content or all of the new. */
  public static void replace(Path file, byte[] content) throws IOException {
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    Files.createDirectories(directory);
    Path next = directory.resolve(file.getFileName() + ".next");
    try (var out = new FileOutputStream(next.toFile())) {
      out.write(content);
      out.getFD().sync();
    }
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    syncDirectory(directory);
  }

  /** Makes the creation, renaming and deletion of the directory's files durable. */
  public static void syncDirectory(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    }
  }
}
