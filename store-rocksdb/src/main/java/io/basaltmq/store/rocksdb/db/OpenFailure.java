package io.basaltmq.store.rocksdb.db;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.MoreFiles;
import io.basaltmq.common.lifecycle.CloseStack;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** Tells why a database did not open, from RocksDB's code and from a look at the files. */
public final class OpenFailure {
  private OpenFailure() {}

  /** Whether the failure comes from what the files hold, and not from the disk or a permission. */
  public static boolean isDamage(IOException failure, Path database) {
    Status status = failure.getCause() instanceof RocksDBException cause ? cause.getStatus() : null;
    if (status == null) {
      return false;
    }
    try {
      if (status.getCode() == Status.Code.IOError) {
        return Files.notExists(currentManifest(database));
      }
      // RocksDB calls it corruption too when it cannot read a file that its manifest names.
      readEveryFile(database);
      return true;
    } catch (IOException unreadable) {
      failure.addSuppressed(unreadable);
      return false;
    }
  }

  public static Path currentManifest(Path database) throws IOException {
    String name = Files.readString(database.resolve("CURRENT"), ISO_8859_1);
    return database.resolve(name.replaceAll("[^\\w-]", ""));
  }

  /** Holds them open all at once, as RocksDB does, so that a lack of descriptors shows too. */
  private static void readEveryFile(Path database) throws IOException {
    try (var opened = new CloseStack()) {
      for (Path file : MoreFiles.listFiles(database)) {
        if (!Files.isDirectory(file)) {
          opened.push(Files.newInputStream(file)).transferTo(OutputStream.nullOutputStream());
        }
      }
    }
  }
}
