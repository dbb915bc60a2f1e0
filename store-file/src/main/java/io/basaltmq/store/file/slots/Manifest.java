package io.basaltmq.store.file.slots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.store.file.view.UnusableIndexException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** A small file that is replaced whole, and says which bytes of an engine's other files count. */
public final class Manifest {
  private Manifest() {}

  public static void write(Path file, Consumer<ByteSink> content) throws IOException {
    var out = new ByteSink(4096);
    content.accept(out);
    out.putInt(checksum(out.array(), out.size()));
    DurableFiles.replace(file, out.toArray());
  }

  /** Empty if there is none, and an exception if it is damaged. */
  public static Optional<ByteBuffer> read(Path file) throws IOException {
    // Whoever replaced or deleted it may have been killed before this sync. The reader will reuse
    // what an older one names, so a power cut must not bring that back.
    DurableFiles.syncDirectory(requireNonNull(file.getParent()));
    if (Files.notExists(file)) {
      return Optional.empty();
    }
    byte[] bytes = Files.readAllBytes(file);
    int length = bytes.length - Integer.BYTES;
    if (length <= 0 || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
      throw new UnusableIndexException(file + " is damaged");
    }
    return Optional.of(ByteBuffer.wrap(bytes, 0, length));
  }

  /** For good, so that the files that it names may be written anew. */
  public static void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    DurableFiles.syncDirectory(requireNonNull(file.getParent()));
  }

  public static void putText(String text, ByteSink out) {
    byte[] bytes = text.getBytes(UTF_8);
    out.putInt(bytes.length);
    out.put(bytes);
  }

  public static String getText(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private static int checksum(byte[] bytes, int length) {
    return Hashing.crc32().hashBytes(bytes, 0, length).asInt();
  }
}
