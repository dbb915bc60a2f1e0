package io.basaltmq.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorePrivacyTest {
  private static final String OPEN = "rwxr-xr-x";
  private static final String CLOSED = "rwx------";

  @TempDir Path directory;

  @Test
  void aLogOnAnotherVolumeIsClosedToo() throws IOException {
    Path root = open("store");
    Path log = open("log");

    StoreDirectory.open(root, log).close();

    assertThat(List.of(root, log)).allSatisfy(path -> assertThat(modeOf(path)).isEqualTo(CLOSED));
  }

  @Test
  void aDirectoryThatOthersUseStaysOpenAndTheStoresPartsDoNot() throws IOException {
    Path root = open("data");
    Path theirs = open("data/postgres");
    List<Path> ours =
        List.of(open("data/commitlog"), open("data/config"), open("data/basalt-index"));

    StoreDirectory.open(root, ours.get(0)).close();

    assertThat(List.of(root, theirs)).allSatisfy(path -> assertThat(modeOf(path)).isEqualTo(OPEN));
    assertThat(ours).allSatisfy(path -> assertThat(modeOf(path)).isEqualTo(CLOSED));
  }

  @Test
  void rocketMqsStoreIsLeftAsItIsUntilItIsTakenOver() throws IOException {
    Path root = open("store");
    open("store/consumequeue");

    StoreDirectory.open(root, root.resolve("commitlog")).close();

    assertThat(modeOf(root)).isEqualTo(OPEN);
  }

  @CanIgnoreReturnValue
  private Path open(String name) throws IOException {
    return Files.setPosixFilePermissions(
        Files.createDirectory(directory.resolve(name)), PosixFilePermissions.fromString(OPEN));
  }

  private static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
