package io.basaltmq.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PidFilesTest {
  private static final long SELF = ProcessHandle.current().pid();

  @TempDir Path directory;

  @Test
  void aProcessIsListedUnderItsRoleUntilItsEntryIsClosed() throws IOException {
    var files = new PidFiles(directory.resolve("run"));
    assertThat(files.running(ServerKind.BROKER)).isEmpty();

    Closeable entry = files.add(ServerKind.BROKER, SELF);
    assertThat(files.running(ServerKind.BROKER))
        .extracting(PidFiles.Entry::pid)
        .containsExactly(SELF);
    assertThat(files.running(ServerKind.NAMESRV)).isEmpty();

    entry.close();
    assertThat(files.running(ServerKind.BROKER)).isEmpty();
  }

  @Test
  void aPidThatHasANewOwnerIsNotListedAndItsFileGoes() throws IOException {
    Path stale = Files.writeString(directory.resolve("broker-" + SELF + ".pid"), "born earlier");
    assertThat(new PidFiles(directory).running(ServerKind.BROKER)).isEmpty();
    assertThat(stale).doesNotExist();
  }
}
