package io.basaltmq.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StockQueuesTest {
  @Test
  void aTopicNamedLikeRocksDbsMarkerFileIsATopic(@TempDir Path root) throws IOException {
    Path queue = Files.createDirectories(root.resolve("consumequeue/CURRENT/3"));
    byte[] oneEntry = ByteBuffer.allocate(40).putLong(700).putInt(100).array();
    Files.write(queue.resolve(LogFiles.nameOf(0)), oneEntry);

    try (RocksRuntime rocks = RocksRuntime.load(root.resolve("native"), 32 << 20)) {
      StockQueues queues = StockQueues.read(root, rocks);

      assertThat(queues.nextOffsets("CURRENT")).isEqualTo(Map.of(3, 1L));
      assertThat(queues.lastLogOffset()).isEqualTo(700);
    }
  }
}
