package io.basaltmq.store.rocksdb.backup;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.basaltmq.common.lifecycle.OwnerOnly;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** A file that is written from its start, with the checksum of what went in. Closing syncs it. */
final class CheckedFile extends CheckedOutputStream {
  private final FileOutputStream file;

  CheckedFile(Path path) throws IOException {
    this(create(path));
  }

  private static FileOutputStream create(Path path) throws IOException {
    Files.newByteChannel(path, Set.of(CREATE, WRITE), OwnerOnly.FILE).close();
    return new FileOutputStream(path.toFile());
  }

  private CheckedFile(FileOutputStream file) {
    super(file, new CRC32C());
    this.file = file;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      file.getFD().sync();
    }
  }
}
