package io.basaltmq.broker.core.admin;

import io.basaltmq.broker.core.CoreFixture;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.common.message.Property;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The group has consumed one of three messages, which were stored a minute apart. */
abstract class ThreeMessagesFixture {
  Consumers consumers;
  Topic topic;
  CoreFixture core;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    core = new CoreFixture(directory).open();
    consumers = new Consumers(group -> false, core.ticker);
    topic = core.topic("A", 1);
    core.group("g");
    for (int i = 0; i < 3; i++) {
      core.put(topic, 0, "m" + i, Property.KEYS, "key", Property.UNIQUE_KEY, "id" + i);
      core.advance(Duration.ofMinutes(1));
    }
    core.consumerOffsets.of(topic, "g").commit(0, 1);
  }

  @AfterEach
  void close() {
    core.close();
  }
}
