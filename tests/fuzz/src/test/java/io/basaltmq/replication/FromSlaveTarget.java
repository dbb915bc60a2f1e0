package io.basaltmq.replication;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;

import com.google.common.base.Ticker;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.basaltmq.fuzz.Target;
import io.basaltmq.store.file.log.CommitLog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Whatever a slave says, it gets the log's own bytes in order, and confirms only what it was sent.
 */
public final class FromSlaveTarget implements Target {
  private final CommitLog log;
  private final byte[] bytes;

  public FromSlaveTarget() {
    try {
      var sample = new SampleLog();
      bytes = sample.fill();
      log = sample.log;
      sample.deleteFiles();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<byte[]> seeds() {
    return List.of(
        offsets(0, 0, 300, bytes.length), offsets(1000, 1000, 1024), offsets(bytes.length));
  }

  private static byte[] offsets(long... offsets) {
    return Bytes.concat(LongStream.of(offsets).mapToObj(Longs::toByteArray).toArray(byte[][]::new));
  }

  @Override
  public boolean check(byte[] input) {
    var channel = new EmbeddedChannel();
    var link = new SlaveLink(channel, log, () -> {}, Ticker.systemTicker());

    channel.pipeline().addLast(link);
    int step = 1 + Math.floorMod(Arrays.hashCode(input), 40);
    for (int at = 0; at < input.length && channel.isOpen(); at += step) {
      channel.writeInbound(Unpooled.copiedBuffer(input, at, Math.min(step, input.length - at)));
    }

    long begin = input.length < Long.BYTES ? -1 : Longs.fromByteArray(input);
    long next = begin;
    for (ByteBuf frame; (frame = channel.readOutbound()) != null; frame.release()) {
      same(frame.readLong(), next, "the frame's offset");
      int size = frame.readInt();
      same(
          ByteBufUtil.getBytes(frame),
          Arrays.copyOfRange(bytes, (int) next, (int) next + size),
          "its bytes");
      next += size;
    }
    boolean begun = begin >= 0 && begin <= bytes.length;
    same(next, begun ? (long) bytes.length : begin, "the end of what was sent");
    holds(
        link.copied() == 0 || (link.copied() > begin && link.copied() <= next),
        "it confirms only what was sent");
    boolean open = channel.isOpen();
    var unused = channel.finishAndReleaseAll();
    return open;
  }
}
