package io.basaltmq.broker.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.common.message.SysFlag;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The beginning of a message's body.
 *
 * @param compression absent if the producer used none
 * @param inflated whether the bytes shown are the producer's own, from before it compressed them
 * @param text the same bytes as {@code base64}, if they are UTF-8
 */
record Body(
    int storedBytes,
    @Nullable String compression,
    boolean inflated,
    boolean truncated,
    String base64,
    @Nullable String text) {
  static final int SHOWN_BYTES_MAX = 16 << 10;

  private static final String ZLIB = "zlib";

  static Body of(byte[] stored, int sysFlag) {
    String compression = compressionIn(sysFlag);
    byte[] inflated = ZLIB.equals(compression) ? inflateBeginning(stored) : null;
    byte[] content = inflated != null ? inflated : stored;
    boolean truncated = content.length > SHOWN_BYTES_MAX;
    byte[] shown = truncated ? Arrays.copyOf(content, SHOWN_BYTES_MAX) : content;
    return new Body(
        stored.length,
        compression,
        inflated != null,
        truncated,
        Base64.getEncoder().encodeToString(shown),
        textOf(shown, truncated));
  }

  /** Three bits name the algorithm. Old clients leave them empty, and use zlib. */
  private static @Nullable String compressionIn(int sysFlag) {
    if ((sysFlag & SysFlag.COMPRESSED) == 0) {
      return null;
    }
    return switch ((sysFlag >> 8) & 7) {
      case 0, 3 -> ZLIB;
      case 1 -> "lz4";
      case 2 -> "zstd";
      default -> "unknown";
    };
  }

  /** One byte more than is shown, however much there is. Null if it is not zlib after all. */
  private static byte @Nullable [] inflateBeginning(byte[] stored) {
    try (var in = new InflaterInputStream(new ByteArrayInputStream(stored))) {
      byte[] beginning = in.readNBytes(SHOWN_BYTES_MAX + 1);
      return beginning.length == 0 ? null : beginning;
    } catch (IOException notZlib) {
      return null;
    }
  }

  /** A cut may fall inside a character, which is then left out. */
  private static @Nullable String textOf(byte[] bytes, boolean cut) {
    CharBuffer text = CharBuffer.allocate(bytes.length);
    return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, !cut).isError()
        ? null
        : text.flip().toString();
  }
}
