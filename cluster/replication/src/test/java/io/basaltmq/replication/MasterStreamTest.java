package io.basaltmq.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogCopier;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.log.SetAside;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MasterStreamTest {
  private static final int SEGMENT_BYTES = 4096;
  private static final Host HOST =
      new Host(new InetSocketAddress(InetAddress.getLoopbackAddress(), 1));

  @TempDir Path directory;
  private CommitLog master;
  private CommitLog slave;
  private LogCopier copier;

  @BeforeEach
  void open() throws IOException {
    master = open("master");
    slave = open("slave");
    copier = new LogCopier(slave, () -> {});
  }

  private CommitLog open(String name) throws IOException {
    return CommitLog.open(
        new LogFiles(directory.resolve(name), SEGMENT_BYTES),
        0,
        new SetAside(directory.resolve("aside")));
  }

  @AfterEach
  void close() throws IOException {
    master.close();
    slave.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void theCopyIsExactWhereverFramesReadsAndConnectionsEnd(long seed) throws IOException {
    var random = new Random(seed);
    Set<Long> boundaries = new HashSet<>(Set.of(0L));
    for (int connection = 0; connection < 20; connection++) {
      for (int i = random.nextInt(6); i >= 0; i--) {
        boundaries.add(append(master, random));
        boundaries.add(master.end());
      }
      MasterStream stream = connect();
      long begin = stream.report();
      byte[] wire = frames(begin, bytesOf(master, begin), random);
      int cut = connection == 19 ? wire.length : random.nextInt(wire.length);
      for (int at = 0, part; at < cut; at += part) {
        part = Math.min(cut - at, 1 + random.nextInt(random.nextBoolean() ? 9 : 9000));
        stream.read(Arrays.copyOfRange(wire, at, at + part), part);
        assertThat(boundaries).contains(slave.end());
        assertThat(stream.report()).isBetween(begin, Math.max(begin, slave.end()));
      }
    }
    assertThat(master.end()).isGreaterThan(3L * SEGMENT_BYTES);
    assertThat(bytesOf(slave, 0)).isEqualTo(bytesOf(master, 0));
  }

  @Test
  void anEmptySlaveBeginsAtTheFirstSegmentThatIsLeft() throws IOException {
    fill(master, 1, 3);
    master.flush();
    master.deleteBelow(SEGMENT_BYTES);

    assertThat(copyAll().report()).isEqualTo(master.end());

    assertThat(slave.start()).isEqualTo(SEGMENT_BYTES);
    assertThat(bytesOf(slave, SEGMENT_BYTES)).isEqualTo(bytesOf(master, SEGMENT_BYTES));
  }

  @Test
  void junkIsNeitherAFrameNorARecord() throws IOException {
    fill(master, 1, 1);
    copyAll();
    long end = slave.end();
    var random = new Random(1);
    for (int round = 0; round < 50; round++) {
      byte[] junk = new byte[100];
      random.nextBytes(junk);
      assertThatThrownBy(() -> copyAll().read(junk, junk.length))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("was due");
      byte[] framed = frames(end, junk, random);
      assertThatThrownBy(() -> copyAll().read(framed, framed.length))
          .isInstanceOf(CopyFailedException.class);
    }
    assertThat(slave.end()).isEqualTo(end);
  }

  @Test
  void aDamagedRecordIsNotAppendedOrAcknowledgedAndTheNextConnectionGoesOn() throws IOException {
    var random = new Random(1);
    append(master, random);
    MasterStream stream = copyAll();
    long intact = slave.end();
    append(master, random);
    byte[] record = bytesOf(master, intact);
    record[record.length / 2] ^= 1;
    byte[] wire = frames(intact, record, random);

    assertThatThrownBy(() -> stream.read(wire, wire.length))
        .isInstanceOf(CopyFailedException.class)
        .hasMessageContaining("offset " + intact);

    assertThat(stream.report()).isEqualTo(intact);
    assertThat(slave.end()).isEqualTo(intact);
    copyAll();
    assertThat(bytesOf(slave, 0)).isEqualTo(bytesOf(master, 0));
  }

  @Test
  void aLogThatHasDivergedIsLeftAsItIs() throws IOException {
    fill(master, 1, 1);
    copyAll();
    append(slave, new Random(2));
    byte[] before = bytesOf(slave, 0);

    assertCannotFollow("it ends at offset");
    fill(master, 3, 4);
    assertCannotFollow("they differ at offset");
    master.flush();
    master.deleteBelow(3 * SEGMENT_BYTES);
    assertCannotFollow("has deleted all before");

    assertThat(bytesOf(slave, 0)).isEqualTo(before);
  }

  @Test
  void segmentsMustBeOfOneSize() {
    assertThatThrownBy(() -> connect(2 * SEGMENT_BYTES))
        .isInstanceOf(CannotFollowException.class)
        .hasMessageContaining("mappedFileSizeCommitLog");
  }

  private void assertCannotFollow(String cause) {
    assertThatThrownBy(this::copyAll)
        .isInstanceOf(CannotFollowException.class)
        .hasMessageContaining(cause);
  }

  private MasterStream connect() throws IOException {
    return connect(SEGMENT_BYTES);
  }

  private MasterStream connect(int segmentBytes) throws IOException {
    var address = HostAndPort.fromParts("127.0.0.1", 1);
    return new MasterStream(
        new MasterCalls.Source(address, segmentBytes, master.start(), master.end()), copier);
  }

  @CanIgnoreReturnValue
  private MasterStream copyAll() throws IOException {
    MasterStream stream = connect();
    byte[] wire = frames(stream.report(), bytesOf(master, stream.report()), new Random(0));
    stream.read(wire, wire.length);
    assertThat(stream.isVerified()).isTrue();
    return stream;
  }

  /** Of any size, with heartbeats among them. */
  private static byte[] frames(long offset, byte[] bytes, Random random) {
    var wire = new ByteSink(64);
    for (int at = 0, size; at < bytes.length; at += size) {
      size = Math.min(bytes.length - at, random.nextInt(random.nextBoolean() ? 4 : 6000));
      wire.putLong(offset + at);
      wire.putInt(size);
      wire.put(bytes, at, size);
    }
    return wire.toArray();
  }

  private static byte[] bytesOf(CommitLog log, long from) {
    var all = new ByteSink(64);
    try (LogReader reader = log.reader()) {
      while (from + all.size() < log.end()) {
        ByteBuffer part = reader.bytes(from + all.size(), SEGMENT_BYTES);
        all.put(part, part.position(), part.remaining());
      }
    }
    return all.toArray();
  }

  private static void fill(CommitLog log, long seed, int segments) throws IOException {
    var random = new Random(seed);
    while (log.end() < (long) segments * SEGMENT_BYTES) {
      append(log, random);
    }
  }

  /** Gives the new record's offset. */
  @CanIgnoreReturnValue
  private static long append(CommitLog log, Random random) throws IOException {
    byte[] body = new byte[random.nextInt(900)];
    random.nextBytes(body);
    var record = new ByteSink(64);
    new RecordEncoder(HOST)
        .encode(
            new Envelope(new byte[] {'t'}, HOST),
            ByteBuffer.wrap(body),
            0,
            body.length,
            new ByteSink(1),
            record);
    long offset = log.appender().makeRoom(record.size());
    new MessageRecord().at(ByteBuffer.wrap(record.array()), 0).seal(0, offset, 1);
    log.appender().put(record.array(), 0, record.size());
    log.appender().publish();
    return offset;
  }
}
