package io.basaltmq.broker.remoting.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.broker.core.Role;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.MetadataLog;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.store.file.write.AppendRing;
import io.basaltmq.store.rocksdb.SteppedStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SendBackRequestsTest {
  @Test
  void aSendBackWaitsForRoomInTheRingAndIsThenRefusedAsBusy(@TempDir Path directory)
      throws IOException {
    try (SteppedStore store = new SteppedStore(directory).open()) {
      long failed = store.send("T", 0, "failed").logOffset();
      var groups =
          new Groups(
              new MetadataLog(store.messages.markers(), new CompletableFuture<>()),
              Role.master(),
              Limit.NONE,
              Limit.NONE);
      groups.load(store.metadata);
      var sendBacks =
          new SendBackRequests(
              new SendSettings(
                  SteppedStore.HOST,
                  "cluster",
                  "broker",
                  "region",
                  false,
                  () -> 1 << 20,
                  () -> Permission.READ_WRITE,
                  () -> false,
                  Clock.systemUTC()),
              new SendHandler.Targets(store.messages, null, null, null, null, null, null),
              groups,
              store.offsets);
      AppendRing ring = store.messages.ring();
      while (ring.hasRoom()) {
        store.submit(store.queue("T", 0), new byte[100]);
      }
      long backlog = ring.backlog();

      assertThatThrownBy(() -> sendBacks.giveUp(groups.require("TOOLS_CONSUMER"), failed))
          .hasMessageContaining("the broker is busy");
      assertThat(ring.backlog()).isEqualTo(backlog);
    }
  }
}
