package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.basaltmq.compat.support.NameServerApi;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Wire;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Bytes that are no frame end their own connection, and nobody else's. */
class BadFrameIT {
  private static final int JSON_CODEC = 0;
  private static final int BINARY_CODEC = 1;

  @RegisterExtension final Rig rig = new Rig();

  /** Each has at least 12 bytes, which stock waits for to rule out a PROXY header. */
  static Stream<Named<byte[]>> badFrames() {
    byte[] remarkTooLong = ByteBuffer.allocate(21).putShort((short) 30).putInt(13, 1 << 30).array();
    return Stream.of(
        named("over 16 MiB", ints((16 << 20) + 1, 0, 0)),
        named("the largest length", ints(Integer.MAX_VALUE, 0, 0)),
        named("a negative length", ints(-1, 0, 0)),
        named("no room for a header", ints(0, 0, 0)),
        named("a header longer than its frame", ints(8, 100, 0)),
        named("an unknown codec", frame(9, "{\"code\":30}".getBytes(UTF_8))),
        named("a header that is not JSON", frame(JSON_CODEC, "hello".getBytes(UTF_8))),
        named("JSON cut short", frame(JSON_CODEC, "{\"code\":30,\"extF".getBytes(UTF_8))),
        named("a binary header cut short", frame(BINARY_CODEC, new byte[5])),
        named("a remark longer than its header", frame(BINARY_CODEC, remarkTooLong)),
        named("HTTP", "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("badFrames")
  void toTheBroker(byte[] bytes) {
    MessageQueue queue = rig.queue();
    int poll = rig.broker().wire().send(Requests.longPoll(queue, 0));

    expectClosed(rig.connect(), bytes);

    rig.broker().send(queue, "unharmed");
    assertThat(bodies(rig.broker().wire().replyTo(poll).ok().messages()))
        .containsExactly("unharmed");
  }

  @ParameterizedTest
  @MethodSource("badFrames")
  void toTheNameServer(byte[] bytes) {
    NameServerApi bystander = rig.nameServer();

    expectClosed(rig.connect(rig.cluster().nameServer()), bytes);

    bystander.route(Rig.CLUSTER).ok();
  }

  @Test
  void aFrameThatNeverEndsHoldsNobodyUpAndIsNotStored() {
    MessageQueue queue = rig.queue();
    byte[] frame = Requests.send(queue, "unfinished").encode(1);
    Wire stalled = rig.connect();

    stalled.write(Arrays.copyOf(frame, frame.length - 1));
    rig.broker().send(queue, "first");
    stalled.close();
    rig.broker().send(queue, "second");

    assertThat(bodies(rig.broker().read(queue))).containsExactly("first", "second");
  }

  private static void expectClosed(Wire wire, byte[] bytes) {
    wire.write(bytes);
    assertThat(wire.readUnlessClosed()).isEmpty();
  }

  private static byte[] ints(int... values) {
    ByteBuffer bytes = ByteBuffer.allocate(values.length * Integer.BYTES);
    bytes.asIntBuffer().put(values);
    return bytes.array();
  }

  private static byte[] frame(int codec, byte[] header) {
    return ByteBuffer.allocate(8 + header.length)
        .putInt(4 + header.length)
        .putInt(codec << 24 | header.length)
        .put(header)
        .array();
  }
}
