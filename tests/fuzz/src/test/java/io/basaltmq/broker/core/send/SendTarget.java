package io.basaltmq.broker.core.send;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.RecordTarget;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.fuzz.Target;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.timer.LooseDelays;
import io.basaltmq.transaction.LooseHalves;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * A batch's body if the input begins with a zero, and else one message's properties. It is refused,
 * or becomes intact records with the bodies that were sent.
 */
public final class SendTarget implements Target {
  private static final Clock CLOCK =
      Clock.fixed(Instant.ofEpochSecond(1_700_000_000), ZoneOffset.UTC);
  private static final Route ROUTE = new Route(null, null, false, false);
  private static final byte[] BODY = {1, 2, 3};

  /** One for all inputs, as on an event loop, so that what a refusal leaves behind shows. */
  private final MessageEncoder encoder =
      new MessageEncoder(
          new SendSettings(
              RecordTarget.HOST, "c", "b", "r", true, () -> 1 << 20, () -> 6, () -> false, CLOCK),
          LooseDelays.at(CLOCK),
          LooseHalves.create());

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds =
        new ArrayList<>(
            Target.texts(
                "TAGS\1a\2UNIQ_KEY\1ABC\2",
                "DELAY\0012\2",
                "TIMER_DELAY_SEC\00130\2",
                "TIMER_DELAY_MS\0019000\2",
                "TIMER_DELIVER_MS\0011700000009000\2",
                "TRAN_MSG\1true\2PGROUP\1g\2CHECK_IMMUNITY_TIME_IN_SECONDS\0015\2"));
    seeds.add(Bytes.concat(inBatch("TAGS\1a\2"), inBatch(""), inBatch("KEYS\1k\2DELAY\0010")));
    return seeds;
  }

  private static byte[] inBatch(String properties) {
    int size = 22 + BODY.length + properties.length();
    return ByteBuffer.allocate(size)
        .putInt(size)
        .putLong(0)
        .putInt(7)
        .putInt(BODY.length)
        .put(BODY)
        .putShort((short) properties.length())
        .put(properties.getBytes(UTF_8))
        .array();
  }

  @Override
  public boolean check(byte[] input) {
    boolean isBatch = input.length > 0 && input[0] == 0;
    var envelope = new Envelope(new byte[] {'t'}, RecordTarget.HOST);
    var out = new AppendBatch(() -> {});
    try {
      if (isBatch) {
        encoder.encodeBatch(
            envelope,
            new PropertyCursor().over(input, 0, 0),
            ByteBuffer.wrap(input),
            ROUTE,
            out,
            Integer.MAX_VALUE);
      } else {
        var unused =
            encoder.encodeOne(
                envelope,
                new PropertyCursor().over(input, 0, input.length),
                ByteBuffer.wrap(BODY),
                ROUTE,
                out);
      }
    } catch (Refusal declared) {
      return false;
    }
    same(
        storedBodies(out.records().toArray()),
        isBatch ? sentBodies(input) : List.of(ByteBuffer.wrap(BODY)),
        "the bodies");
    return true;
  }

  private static List<ByteBuffer> storedBodies(byte[] records) {
    List<ByteBuffer> bodies = new ArrayList<>();
    var record = new MessageRecord();
    for (int at = 0; at < records.length; at += record.size()) {
      record.at(ByteBuffer.wrap(records), at).seal(0, at, 1);
      holds(record.isIntact(at), "the record is intact");
      holds(!record.property(Property.UNIQUE_KEY).isEmpty(), "it has a unique key");
      bodies.add(ByteBuffer.wrap(record.body()));
    }
    return bodies;
  }

  private static List<ByteBuffer> sentBodies(byte[] batch) {
    List<ByteBuffer> bodies = new ArrayList<>();
    for (ByteBuf in = Unpooled.wrappedBuffer(batch);
        in.isReadable();
        in.skipBytes(in.readShort())) {
      bodies.add(in.readSlice(in.skipBytes(4 * Integer.BYTES).readInt()).nioBuffer());
    }
    return bodies;
  }
}
