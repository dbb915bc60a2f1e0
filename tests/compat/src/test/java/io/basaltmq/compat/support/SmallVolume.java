package io.basaltmq.compat.support;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Scratch;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * A real file system that a test can fill: a tmpfs in a mount namespace of its own, which needs no
 * privilege and goes with its process.
 */
public final class SmallVolume implements AutoCloseable {
  private static final int INODES = 2000;

  private final Scratch scratch = Scratch.create();
  private final ChildProcess holder;
  private final Path root;

  /** Skips the test where the system allows no such namespace. */
  public SmallVolume(int mebibytes) throws IOException {
    Path mountPoint = Files.createDirectory(scratch.path().resolve("volume"));
    holder =
        ChildProcess.start(
            new ProcessBuilder(
                Programs.require("unshare").toString(),
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o \"$1\" tmpfs \"$2\" && echo mounted && exec sleep 3600",
                "sh",
                "size=%dm,nr_inodes=%d".formatted(mebibytes, INODES),
                mountPoint.toString()),
            scratch.path().resolve("output"));
    eventually(() -> assertThat(!holder.isAlive() || holder.output().contains("mounted")).isTrue());
    if (!holder.isAlive()) {
      String cause = holder.output();
      close();
      System.out.println("SKIPPED: a test needs a mount namespace: " + cause);
      throw new TestAbortedException(cause);
    }
    root = Path.of("/proc/" + holder.pid() + "/root" + mountPoint);
    Files.createDirectory(root.resolve("others"));
    // The broker resolves the links in its store's path to find the lock, and so looks out here.
    Files.createDirectory(mountPoint.resolve("store"));
  }

  public Path store() {
    return root.resolve("store");
  }

  public long freeBytes() {
    return root.toFile().getUsableSpace();
  }

  /** Adds to another file, and says whether all of it fitted. */
  @CanIgnoreReturnValue
  public boolean fill(long bytes) {
    try (var out = new FileOutputStream(root.resolve("others/filler").toFile(), true)) {
      byte[] slice = new byte[64 << 10];
      for (long done = 0; done < bytes; done += slice.length) {
        out.write(slice);
      }
      return true;
    } catch (IOException full) {
      return false;
    }
  }

  /** Leaves bytes free, so that only the attempt to create a file shows that the disk is full. */
  public void useUpInodes() {
    assertThatThrownBy(
            () -> {
              for (int i = 0; i <= INODES; i++) {
                Files.createTempFile(root.resolve("others"), "inode", "");
              }
            })
        .hasMessageContaining("No space left");
  }

  public void makeRoom() throws IOException {
    try (Stream<Path> others = Files.list(root.resolve("others"))) {
      others.forEach(Scratch::deleteTree);
    }
  }

  @Override
  public void close() {
    holder.close();
    scratch.close();
  }
}
