package io.basaltmq.remoting.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.common.refusal.Limit;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.tls.ServerTls;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtocolDetectorTest {
  private static final String BINARY = "0d0a0d0a000d0a515549540a";

  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Connection connection =
      new Connection(
          channel,
          new InetSocketAddress(InetAddress.getLoopbackAddress(), 1),
          HeaderCodec.JSON,
          new Routes(),
          Budgets.unlimited());

  ProtocolDetectorTest() {
    channel
        .pipeline()
        .addFirst(
            new ProtocolDetector(
                new ListenerSettings(ServerTls.DISABLED, true, Limit.NONE), connection));
  }

  @AfterEach
  void close() {
    channel.finishAndReleaseAll();
  }

  @Test
  void nothingStaysInThePipelineOfAPlainConnection() {
    trickle(new byte[1]);
    assertThat(channel.pipeline().toMap().values())
        .singleElement()
        .isInstanceOf(RequestDispatcher.class);
  }

  @ParameterizedTest
  @CsvSource({
    "PROXY TCP4 192.0.2.7 192.0.2.1 4000 10911, /192.0.2.7:4000",
    "PROXY TCP6 2001:db8::7 2001:db8::1 65535 10911, /[2001:db8:0:0:0:0:0:7]:65535",
    "PROXY UNKNOWN, /127.0.0.1:1",
    "2111000cc0000207c00002010fa02a9f, /192.0.2.7:4000",
    "21110010c0000207c00002010fa02a9f04000100, /192.0.2.7:4000",
    "2121002420010db800000000000000000000000720010db80000000000000000000000010fa02a9f, /[2001:db8:0:0:0:0:0:7]:4000",
    "20000000, /127.0.0.1:1"
  })
  void aPrefixThatComesByteByByteNamesThePeer(String prefix, String peer) {
    trickle(bytesOf(prefix));
    trickle(new byte[1]);
    assertThat(connection.peer().toString()).endsWith(peer);
    assertThat(connection.balancer().orElseThrow().getPort()).isEqualTo(1);
    assertThat(channel.isOpen()).isTrue();
    assertThat(channel.pipeline().get(ProtocolDetector.class)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PROXY ",
        "PROXY TCP4 localhost 192.0.2.1 4000 10911",
        "PROXY TCP4 192.0.2.7 192.0.2.1 65536 10911",
        "PROXY TCP4 192.0.2.7 192.0.2.1 4000",
        "PROXY TCP6 fe80::7%lo fe80::1 4000 10911",
        "PROXY UDP4 192.0.2.7 192.0.2.1 4000 10911",
        "3111000cc0000207c00002010fa02a9f",
        "21110004c0000207"
      })
  void aBadPrefixClosesTheConnection(String prefix) {
    trickle(bytesOf(prefix));
    trickle(new byte[8]);
    assertThat(connection.balancer()).isEmpty();
    assertThat(channel.isOpen()).isFalse();
  }

  @Test
  void aLineWithoutAnEndIsNotKept() {
    trickle(("PROXY " + "x".repeat(103)).getBytes(ISO_8859_1));
    assertThat(channel.isOpen()).isFalse();
  }

  @Test
  void aClientBehindTheBalancerCannotClaimAnotherAddress() {
    trickle(bytesOf("PROXY TCP4 192.0.2.7 192.0.2.1 4000 10911"));
    trickle(bytesOf("PROXY TCP4 192.0.2.8 192.0.2.1 4000 10911"));
    assertThat(connection.peer()).hasToString("/192.0.2.7:4000");
    assertThat(channel.isOpen()).isFalse();
  }

  private static byte[] bytesOf(String prefix) {
    return prefix.startsWith("P")
        ? (prefix + "\r\n").getBytes(ISO_8859_1)
        : HexFormat.of().parseHex(BINARY + prefix);
  }

  private void trickle(byte[] bytes) {
    for (int i = 0; i < bytes.length && channel.isOpen(); i++) {
      channel.writeInbound(Unpooled.buffer().writeByte(bytes[i]));
    }
  }
}
