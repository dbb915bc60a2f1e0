package io.basaltmq.common.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageRecordTest {
  private static final long LOG_OFFSET = 1L << 33;

  private static ByteBuffer sealed(String topic, String bornAddress, String properties) {
    var envelope =
        new Envelope(
            topic.getBytes(UTF_8),
            new Host(new InetSocketAddress(InetAddresses.forString(bornAddress), 5)));
    envelope.queueId = 3;
    envelope.flag = 9;
    var text = new ByteSink(1);
    text.put(properties.getBytes(UTF_8));
    var out = new ByteSink(1);
    new RecordEncoder(new Host(new InetSocketAddress(InetAddress.getLoopbackAddress(), 10911)))
        .encode(envelope, ByteBuffer.wrap("-body-".getBytes(UTF_8)), 1, 4, text, out);
    ByteBuffer bytes = ByteBuffer.wrap(out.toArray());
    new MessageRecord().at(bytes, 0).seal(42, LOG_OFFSET, 1234);
    return bytes;
  }

  @ParameterizedTest
  @CsvSource({"1, 127.0.0.1, 91", "127, ::1, 103", "255, 127.0.0.1, 92"})
  void readsBackWhatWasEncoded(int topicLength, String bornAddress, int overhead) {
    String topic = "t".repeat(topicLength);
    MessageRecord record =
        new MessageRecord().at(sealed(topic, bornAddress, "TAGS\u0001标签\u0002"), 0);

    assertThat(record.isIntact(LOG_OFFSET)).isTrue();
    assertThat(record.size()).isEqualTo(overhead + 4 + topicLength + 12 + 20);
    assertThat(record.topic()).isEqualTo(topic);
    assertThat(record.body()).asString(UTF_8).isEqualTo("body");
    assertThat(List.of(record.queueOffset(), record.storedAtMillis())).containsExactly(42L, 1234L);
    assertThat(List.of(record.queueId(), record.flag(), record.tagHash()))
        .containsExactly(3, 9, "标签".hashCode());
  }

  @Test
  void noChangedBitCutOrOtherOffsetPassesAsIntact() {
    ByteBuffer whole = sealed("T", "127.0.0.1", "KEYS\u0001k\u0002");
    var record = new MessageRecord();
    for (int at = 0; at < whole.limit(); at++) {
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        byte[] damaged = new byte[whole.limit()];
        whole.get(0, damaged);
        damaged[at] ^= (byte) (1 << bit);
        assertThat(record.at(ByteBuffer.wrap(damaged), 0).isIntact(LOG_OFFSET))
            .as("bit %d of byte %d", bit, at)
            .isFalse();
      }
      assertThat(record.at(whole.slice(0, at), 0).isIntact(LOG_OFFSET)).isFalse();
    }
    assertThat(record.at(whole, 0).isIntact(LOG_OFFSET + 1)).isFalse();
  }

  @Test
  void propertiesAreReadAsClientsReadThem() {
    byte[] text =
        "a\u00011\u0002\u0002bare\u0002\u0001nameless\u0002empty\u0001\u0002b\u0001x\u0001y"
            .getBytes(UTF_8);
    var found = new ArrayList<String>();
    for (PropertyCursor pair = new PropertyCursor().over(text, 0, text.length); pair.next(); ) {
      found.add(pair.name() + "=" + pair.value());
    }
    assertThat(found).containsExactly("a=1", "b=x\u0001y");
  }
}
