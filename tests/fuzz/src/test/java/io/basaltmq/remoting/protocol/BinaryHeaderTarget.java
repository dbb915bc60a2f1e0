package io.basaltmq.remoting.protocol;

import static io.basaltmq.fuzz.Target.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.fuzz.Target;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Our parser agrees with a plain reading of the format, also on what is malformed. */
public final class BinaryHeaderTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    var writer = new FrameWriter(HeaderCodec.ROCKETMQ);
    writer.beginResponse(17, 5, "why");
    writer.field(new FieldName("topic"), "é".getBytes(UTF_8));
    writer.field(new FieldName("queueId"), 3);
    writer.end(0);
    byte[] frame = writer.output().toArray();
    return List.of(Arrays.copyOfRange(frame, 2 * Integer.BYTES, frame.length));
  }

  @Override
  public boolean check(byte[] input) {
    Frame frame = FrameTarget.withHeader(Header.BINARY_CODEC, input);
    same(
        frame == null ? null : partsOf(frame),
        plainly(Unpooled.wrappedBuffer(input)),
        "the header");
    return frame != null;
  }

  private static List<?> partsOf(Frame frame) {
    Command read = frame.toCommand();
    return List.of(
        read.code(),
        read.language(),
        read.version(),
        frame.opaque(),
        frame.isOneWay(),
        read.remark(),
        read.fields());
  }

  private static List<?> plainly(ByteBuf in) {
    try {
      Map<String, String> fields = new HashMap<>();
      List<?> parts =
          List.of(
              (int) in.readShort(),
              Language.ofCode(in.readByte()),
              (int) in.readShort(),
              in.readInt(),
              (in.readInt() & 2) != 0,
              in.readSlice(in.readInt()).toString(UTF_8),
              fields);
      for (ByteBuf rest = in.readSlice(in.readInt()); rest.isReadable(); ) {
        String name = rest.readSlice(rest.readShort()).toString(UTF_8);
        String value = rest.readSlice(rest.readInt()).toString(UTF_8);
        if (!name.isEmpty() && !value.isEmpty()) {
          fields.put(name, value);
        }
      }
      return parts;
    } catch (IndexOutOfBoundsException | IllegalArgumentException malformed) {
      return null;
    }
  }
}
