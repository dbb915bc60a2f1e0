package io.basaltmq.replication;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;

import com.google.common.net.HostAndPort;
import com.google.common.primitives.Bytes;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.fuzz.Target;
import io.basaltmq.store.file.log.LogCopier;
import io.basaltmq.store.file.log.LogReader;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Whatever a master sends, the slave's log holds intact records that were sent, and it reports no
 * more.
 */
public final class FromMasterTarget implements Target {
  private static final MasterCalls.Source SOURCE =
      new MasterCalls.Source(
          HostAndPort.fromParts("127.0.0.1", 1), SampleLog.SEGMENT_BYTES, 0, 1 << 20);

  @Override
  public List<byte[]> seeds() throws IOException {
    try (var master = new SampleLog()) {
      byte[] log = master.fill();
      // An empty slave asks for offset 1.
      return List.of(
          frame(log, 1, log.length),
          Bytes.concat(frame(log, 1, 300), frame(log, 300, 300), frame(log, 300, 700)));
    }
  }

  private static byte[] frame(byte[] log, int from, int to) {
    return ByteBuffer.allocate(SlaveLink.HEADER_BYTES + to - from)
        .putLong(from)
        .putInt(to - from)
        .put(log, from, to - from)
        .array();
  }

  /** Each makes and deletes a log. */
  @Override
  public int quickRuns() {
    return 150;
  }

  @Override
  public boolean check(byte[] input) throws IOException {
    try (var slave = new SampleLog()) {
      var stream = new MasterStream(SOURCE, new LogCopier(slave.log, () -> {}));
      boolean accepted = feed(stream, input);
      byte[] copied = slave.bytes();
      holds(stream.report() <= Math.max(1, copied.length), "it reports only what it has");
      same(copied, Arrays.copyOf(payloads(input), copied.length), "the log");
      try (LogReader reader = slave.log.reader()) {
        same(
            reader.scanChecked(0, copied.length, record -> true),
            (long) copied.length,
            "the end of its records");
      }
      return accepted;
    }
  }

  private static boolean feed(MasterStream stream, byte[] input) {
    int step = 1 + Math.floorMod(Arrays.hashCode(input), 500);
    try {
      for (int at = 0; at < input.length; at += step) {
        byte[] read = Arrays.copyOfRange(input, at, Math.min(input.length, at + step));
        stream.read(read, read.length);
      }
      return true;
    } catch (IOException declared) {
      return false;
    }
  }

  private static byte[] payloads(byte[] input) {
    var log = new ByteSink(input.length + 1);
    log.putByte(0);
    for (ByteBuf in = Unpooled.wrappedBuffer(input);
        in.readableBytes() >= SlaveLink.HEADER_BYTES; ) {
      long size = in.skipBytes(Long.BYTES).readUnsignedInt();
      log.put(ByteBufUtil.getBytes(in.readSlice((int) Math.min(size, in.readableBytes()))));
    }
    return log.toArray();
  }
}
