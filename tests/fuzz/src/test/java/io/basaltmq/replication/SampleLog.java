package io.basaltmq.replication;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.RecordTarget;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.log.SetAside;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Small logs in temporary directories. */
final class SampleLog implements AutoCloseable {
  static final int SEGMENT_BYTES = 1024;

  private final Path directory = Files.createTempDirectory("basalt-fuzz");
  final CommitLog log =
      CommitLog.open(
          new LogFiles(directory, SEGMENT_BYTES), 0, new SetAside(directory.resolve("damaged")));

  SampleLog() throws IOException {}

  /** Gives the bytes of a log that has passed its first segment. */
  @CanIgnoreReturnValue
  byte[] fill() throws IOException {
    var envelope = new Envelope(new byte[] {'t'}, RecordTarget.HOST);
    ByteBuffer body = ByteBuffer.allocate(150);
    while (log.end() <= SEGMENT_BYTES) {
      long offset = log.appender().makeRoom(RecordTarget.sealed(envelope, body, 0).length);
      byte[] record = RecordTarget.sealed(envelope, body, offset);
      log.appender().put(record, 0, record.length);
      log.appender().publish();
    }
    return bytes();
  }

  byte[] bytes() {
    var all = new ByteSink(SEGMENT_BYTES);
    try (LogReader reader = log.reader()) {
      while (all.size() < log.end()) {
        all.put(reader.copyBytes(all.size(), SEGMENT_BYTES));
      }
    }
    return all.toArray();
  }

  /** An open log can still be read afterwards. */
  void deleteFiles() throws IOException {
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  @Override
  public void close() throws IOException {
    log.close();
    deleteFiles();
  }
}
