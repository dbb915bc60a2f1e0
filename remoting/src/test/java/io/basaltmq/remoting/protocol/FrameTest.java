package io.basaltmq.remoting.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrameTest {
  private static final FieldName A = new FieldName("a");

  private final Frame frame = new Frame();

  private static ByteBuf jsonFrame(String header) {
    byte[] bytes = header.getBytes(UTF_8);
    return Unpooled.buffer().writeInt(4 + bytes.length).writeInt(bytes.length).writeBytes(bytes);
  }

  private static byte[] encode(HeaderCodec codec, Command command) {
    var writer = new FrameWriter(codec);
    writer.beginResponse(command.code(), -7, command.remark());
    writer.end(command);
    return Bytes.concat(writer.output().toArray(), command.body());
  }

  @ParameterizedTest
  @EnumSource
  void whatIsWrittenIsReadBack(HeaderCodec codec) {
    Map<String, String> fields = Map.of("a", "k\u0001\"v\"\\\u0002é主😀", "long", "x".repeat(5000));
    byte[] bytes =
        encode(
            codec,
            Command.of(17, "a \"remark\"\n").withHeader(fields).withBody(new byte[] {1, 2, 3}));

    for (int length = 0; length < bytes.length; length++) {
      assertThat(frame.read(Unpooled.wrappedBuffer(bytes, 0, length))).isFalse();
    }
    assertThat(frame.read(Unpooled.wrappedBuffer(bytes))).isTrue();
    Command read = frame.toCommand();
    assertThat(List.of(read.code(), read.version(), frame.opaque(), frame.size()))
        .containsExactly(17, 513, -7, bytes.length);
    assertThat(frame.isResponse()).isTrue();
    assertThat(read.remark()).isEqualTo("a \"remark\"\n");
    assertThat(read.fields()).isEqualTo(fields);
    assertThat(read.body()).containsExactly(1, 2, 3);
  }

  @Test
  void theArraysOfALargeHeaderAreNotKept() {
    assertThat(frame.read(jsonFrame("{\"remark\":\"" + "x".repeat(200_000) + "\"}"))).isTrue();
    frame.forget();
    assertThat(frame.headerCapacity()).isLessThan(10_000);

    var writer = new FrameWriter(HeaderCodec.JSON);
    writer.beginResponse(0, 1, "");
    writer.field(A, new byte[1 << 20]);
    writer.clear();
    assertThat(writer.output().array().length).isLessThan(10_000);
  }

  @Test
  void readsEveryFormOfJsonThatClientsSend() {
    assertThat(
            frame.read(
                jsonFrame(
                    """
        { "code" : "310", "remark":null, "extra":[{"x":"]}"}], "flag":2,
          "extFields":{"a":"\\u00e9\\ud83d\\ude00\\/\\n\\u0001", "n":-12, "none":null, "t":true}, "language":9 }
        """)))
        .isTrue();
    assertThat(frame.code()).isEqualTo(310);
    assertThat(frame.isOneWay()).isTrue();
    assertThat(frame.toCommand().fields())
        .isEqualTo(Map.of("a", "é😀/\n\u0001", "n", "-12", "t", "true"));
    assertThat(frame.intValue(new FieldName("n"))).isEqualTo(-12);
  }

  @Test
  void badFieldsAreRefusedByName() {
    assertThat(frame.read(jsonFrame("{\"extFields\":{\"a\":\"4294967296\",\"b\":\"1x\"}}")))
        .isTrue();
    assertThat(frame.longValue(A)).isEqualTo(1L << 32);
    assertThatThrownBy(() -> frame.intValue(A))
        .hasMessage("the header field \"a\" is out of range: 4294967296");
    assertThatThrownBy(() -> frame.intValue(new FieldName("b")))
        .hasMessage("the header field \"b\" is not a whole number: \"1x\"");
    assertThatThrownBy(() -> frame.string(new FieldName("c")))
        .hasMessage("the header field \"c\" is missing");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 3, Frame.BYTES_MAX, Integer.MAX_VALUE})
  void anImpossibleLengthIsKnownFromThePrefixAlone(int length) {
    assertThatThrownBy(() -> frame.read(Unpooled.copyInt(length)))
        .isInstanceOf(MalformedFrameException.class);
  }

  @ParameterizedTest
  @EnumSource
  void damagedFramesAreReadOrCalledMalformed(HeaderCodec codec) {
    byte[] whole =
        encode(
            codec,
            Command.of(10, "r").withHeader(new TreeMap<>(Map.of("a", "1\u0001é", "b", "2"))));
    var random = new Random(1);
    int malformed = 0;
    for (int round = 0; round < 20_000; round++) {
      byte[] bytes = whole.clone();
      for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      try {
        if (frame.read(Unpooled.wrappedBuffer(bytes))) {
          assertThat(frame.toCommand().body().length).isLessThan(bytes.length);
        }
      } catch (MalformedFrameException expected) {
        malformed++;
      }
    }
    assertThat(malformed).isGreaterThan(1000);
  }
}
