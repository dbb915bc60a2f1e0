package io.basaltmq.store.rocksdb.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Shorts;
import io.basaltmq.common.message.ByteSink;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The bytes of a key or a value. A key's bytes sort as the keys should. */
public record Codec<T>(BiConsumer<T, ByteSink> writer, Function<ByteBuffer, T> reader) {
  /** As a key, only for numbers that are not negative. */
  public static final Codec<Long> LONG =
      new Codec<>((value, out) -> out.putLong(value), ByteBuffer::getLong);

  /** Takes all the bytes that are left, so it can only come last. */
  public static final Codec<byte[]> BYTES =
      new Codec<>((value, out) -> out.put(value), Codec::rest);

  /** Takes all the bytes that are left, so it can only come last. */
  public static final Codec<String> TEXT =
      new Codec<>(
          (value, out) -> out.put(value.getBytes(UTF_8)), in -> new String(rest(in), UTF_8));

  /** Text of under 32 KiB, after its int16 length. */
  public static final Codec<String> SHORT_TEXT =
      new Codec<>(
          (value, out) -> {
            byte[] text = value.getBytes(UTF_8);
            out.putShort(Shorts.checkedCast(text.length));
            out.put(text);
          },
          in -> {
            byte[] text = new byte[in.getShort()];
            in.get(text);
            return new String(text, UTF_8);
          });

  public void write(T value, ByteSink out) {
    writer.accept(value, out);
  }

  public T read(ByteBuffer in) {
    return reader.apply(in);
  }

  byte[] encode(T value) {
    var out = new ByteSink(32);
    write(value, out);
    return out.toArray();
  }

  T decode(byte[] bytes) {
    return read(ByteBuffer.wrap(bytes));
  }

  private static byte[] rest(ByteBuffer in) {
    byte[] bytes = new byte[in.remaining()];
    in.get(bytes);
    return bytes;
  }
}
