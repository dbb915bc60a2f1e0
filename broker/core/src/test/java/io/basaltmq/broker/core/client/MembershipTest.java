package io.basaltmq.broker.core.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.broker.core.CoreFixture;
import io.basaltmq.broker.core.FakeSession;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.common.topic.MessageQueue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
  private static final Heartbeat BEAT =
      new Heartbeat(
          "client",
          List.of(),
          List.of(new Heartbeat.ConsumerData("group", null, null, null, List.of(), false)),
          null,
          false);

  private final FakeSession session = new FakeSession();
  private CoreFixture core;
  private Membership membership;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    core = new CoreFixture(directory).open();
    var clients =
        new Clients(
            new Consumers(group -> true, core.ticker),
            core.producers,
            new QueueLocks(core.ticker, Duration.ofMinutes(1)),
            core.ticker);
    membership =
        new Membership(clients, core.topics, core.groups, core.creation, core.role, Limit.NONE);
  }

  @AfterEach
  void close() {
    core.close();
  }

  @Test
  void aHeartbeatIsHeardOnceItsGroupAndRetryTopicExist() {
    assertThat(hear()).as("the group").isCompleted();
    assertThat(hear()).as("its retry topic").isCompleted();
    assertThatThrownBy(() -> membership.members("group")).hasMessageContaining("no consumer");
    assertThat(hear()).isNull();
    assertThat(membership.members("group")).containsExactly("client");

    membership.leave(session, "group", null);
    assertThatThrownBy(() -> membership.members("group")).hasMessageContaining("no consumer");
  }

  @Test
  void aQueueHasOneHolderAtATime() {
    List<MessageQueue> queues = List.of(new MessageQueue("broker", 0, "Topic"));
    assertThat(membership.lock("group", "first", queues)).isEqualTo(queues);
    assertThat(membership.lock("group", "second", queues)).isEmpty();
    membership.unlock("group", "first", queues);
    assertThat(membership.lock("group", "second", queues)).isEqualTo(queues);
  }

  private CompletableFuture<?> hear() {
    return membership.hear(session, BEAT, "JAVA", 1, "V1").creation();
  }
}
