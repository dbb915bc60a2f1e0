package io.basaltmq.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.store.file.index.ConsumeQueueFiles;
import io.basaltmq.store.file.slots.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One that a power cut brought back would describe bytes that have been overwritten since. */
class DeletedManifestTest {
  private static final int POWER_CUTS = 10;

  @TempDir Path real;
  private FaultyDisk disk;
  private Path manifest;

  @BeforeEach
  void mount() {
    disk = new FaultyDisk(real, new Faults(new Counts()), new Random(1));
    manifest = disk.root().resolve("manifest");
  }

  @Test
  void staysAwayOnceAStartHasFoundNone() throws IOException {
    for (int cut = 0; cut < POWER_CUTS; cut++) {
      Manifest.write(manifest, out -> out.putLong(1));
      Files.delete(manifest);
      assertThat(Manifest.read(manifest)).isEmpty();

      disk.cutPower();
      assertThat(real).isEmptyDirectory();
    }
  }

  @Test
  void staysAwayOnceTheQueuesHaveStartedOver() throws IOException {
    for (int cut = 0; cut < POWER_CUTS; cut++) {
      try (var queues = ConsumeQueueFiles.open(disk.root().resolve("queues"), 200)) {
        queues.flush();
        queues.startOver(0);
      }

      disk.cutPower();
      assertThat(real.resolve("queues")).isEmptyDirectory();
    }
  }
}
