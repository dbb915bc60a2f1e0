package io.basaltmq.broker.core.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.basaltmq.broker.core.CoreFixture;
import io.basaltmq.broker.core.Role;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.store.rocksdb.SteppedStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A publisher over a {@link CoreFixture} that has the topic T and the group g. */
abstract class SendFixture {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  CoreFixture core;
  Topic topic;
  GroupConfig group;
  SendSettings settings;
  Publisher publisher;
  int brokerPermission = Permission.READ_WRITE;
  boolean consumesInOrder;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    core = new CoreFixture(directory).open();
    topic = core.topic("T", 2);
    group = core.group("g");
    settings =
        new SendSettings(
            SteppedStore.HOST,
            "cluster",
            "broker",
            "region",
            false,
            () -> 100,
            () -> brokerPermission,
            () -> false,
            core.clock.withZone(ZoneOffset.UTC));
    publisher = publisherAs(core.role);
  }

  @AfterEach
  void close() {
    core.close();
  }

  Publisher publisherAs(Role role) {
    return new Publisher(
        settings,
        role,
        core.messages,
        new SendRouter(settings, core.topics, core.groups, core.creation, name -> consumesInOrder),
        () ->
            new MessageEncoder(
                settings, core.timers.newDelays(() -> core.delays), core.transactions.newHalves()),
        core.activity);
  }

  /** Holds the store's workers still meanwhile, or the writer would make room again. */
  void withFullRing(Runnable test) {
    CoreFixture workers = core;
    synchronized (workers) {
      while (core.messages.ring().hasRoom()) {
        core.submit(topic.queue(1), new byte[100]);
      }
      test.run();
    }
  }

  static void assertRefused(Cause cause, String text, ThrowingCallable call) {
    Throwable thrown = Throwables.getRootCause(catchThrowable(call));
    assertThat(thrown).isInstanceOf(Refusal.class).hasMessageContaining(text);
    assertThat(((Refusal) thrown).cause()).isEqualTo(cause);
  }
}
