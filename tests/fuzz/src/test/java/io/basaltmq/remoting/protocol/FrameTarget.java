package io.basaltmq.remoting.protocol;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.fuzz.Target;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Map;

/**
 * A stream of frames. Each is whole only at its last byte, and survives our writer in either codec.
 */
public final class FrameTarget implements Target {
  private static final FieldName QUEUE = new FieldName("e");

  @Override
  public List<byte[]> seeds() {
    Command send =
        Command.of(310, "é \"why\"").withHeader(Map.of("e", 3)).withBody(new byte[] {1, 2});
    byte[] json = write(send, 7, HeaderCodec.JSON);
    byte[] binary = write(send, 8, HeaderCodec.ROCKETMQ);
    return List.of(json, binary, Bytes.concat(binary, json));
  }

  @Override
  public boolean check(byte[] input) {
    ByteBuf stream = Unpooled.wrappedBuffer(input);
    var frame = new Frame();
    try {
      while (frame.read(stream)) {
        same(frame.size(), Frame.statedSize(stream), "the size");
        holds(
            !new Frame().read(stream.slice(stream.readerIndex(), frame.size() - 1)),
            "a cut frame waits");
        checkNumber(frame);
        checkRewritten(frame);
        stream.skipBytes(frame.size());
      }
    } catch (MalformedFrameException declared) {
      return false;
    }
    return !stream.isReadable();
  }

  private static void checkNumber(Frame frame) {
    Integer expected;
    try {
      expected = Integer.valueOf(frame.toCommand().fields().get("e"));
    } catch (NumberFormatException none) {
      expected = null;
    }
    try {
      same(frame.intValue(QUEUE), expected, "the number");
    } catch (Refusal declared) {
      same(null, expected, "the number");
    }
  }

  private static void checkRewritten(Frame frame) {
    Command read = frame.toCommand();
    // We write only names of our own, and the binary codec has no empty value.
    Map<String, String> fields =
        Maps.filterEntries(
            read.fields(), field -> field.getKey().matches("\\w+") && !field.getValue().isEmpty());
    var sent =
        new Command(
            (short) read.code(),
            0,
            read.language(),
            Ascii.truncate(read.remark(), 1000, ""),
            fields,
            read.body());
    for (HeaderCodec codec : HeaderCodec.values()) {
      var again = new Frame();
      try {
        holds(
            again.read(Unpooled.wrappedBuffer(write(sent, frame.opaque(), codec))), "it is whole");
      } catch (MalformedFrameException e) {
        throw new AssertionError("cannot read what we wrote", e);
      }
      Command back = again.toCommand();
      same(
          List.of(back.code(), again.opaque(), back.fields()),
          List.of(sent.code(), frame.opaque(), fields),
          "the header");
      same(back.remark().getBytes(UTF_8), sent.remark().getBytes(UTF_8), "the remark");
      same(back.body(), sent.body(), "the body");
    }
  }

  private static byte[] write(Command command, int opaque, HeaderCodec codec) {
    var writer = new FrameWriter(codec);
    writer.beginResponse(command.code(), opaque, command.remark());
    writer.end(command);
    return Bytes.concat(writer.output().toArray(), command.body());
  }

  /** The frame with this header and no body, or null if it is malformed. */
  static Frame withHeader(int codec, byte[] header) {
    var frame = new Frame();
    ByteBuf bytes =
        Unpooled.buffer()
            .writeInt(Integer.BYTES + header.length)
            .writeByte(codec)
            .writeMedium(header.length)
            .writeBytes(header);
    try {
      holds(frame.read(bytes), "it is whole");
      return frame;
    } catch (MalformedFrameException declared) {
      return null;
    }
  }
}
