package io.basaltmq.broker.core.pull;

import static io.basaltmq.broker.core.pull.Reading.GROUP;
import static io.basaltmq.broker.core.pull.Reading.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.broker.core.CoreFixture;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.common.message.Property;
import io.basaltmq.store.file.lookup.OffsetLookup;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PullerTest {
  private final List<String> replies = new ArrayList<>();
  private Reading reading;
  private CoreFixture core;
  private Puller puller;
  private SessionPulls pulls;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    reading = new Reading(directory);
    core = reading.core;
    // Room for one poll: past half of it, only a session that holds none is let in.
    var budget = new HeldPullBudget(700);
    puller =
        new Puller(
            reading.access,
            new Consumers(group -> true, core.ticker),
            core.consumerOffsets,
            reading.reader,
            budget,
            core.activity);
    pulls = puller.open(reading.session);
  }

  @AfterEach
  void close() {
    reading.close();
  }

  @Test
  void aPullAtTheTailIsAnsweredAtOnce() throws IOException {
    synchronized (reading.core) {
      core.put(reading.topic, 0, "a");
      pull(0, "*");
    }
    assertThat(replies).containsExactly("FOUND [a] 1");
    assertThat(reading.pool).isEmpty();
  }

  @Test
  void aBacklogIsReadByThePoolOnceForSeveralPulls() throws IOException {
    core.put(reading.topic, 0, "a");
    core.put(reading.topic, 0, "b");
    core.catchUp();
    core.advance(Duration.ofSeconds(1));
    pull(0, "*");
    assertThat(replies).isEmpty();
    reading.run();
    pull(1, "*");
    assertThat(replies).containsExactly("FOUND [a, b] 2", "FOUND [b] 2");
  }

  @Test
  void aLongPollOutlastsWhatItsFilterDrops() throws IOException {
    pull(0, "red");
    core.put(reading.topic, 0, "a", Property.TAGS, "blue");
    reading.run();
    assertThat(replies).isEmpty();
    core.put(reading.topic, 0, "b", Property.TAGS, "red");
    reading.run();
    assertThat(replies).containsExactly("FOUND [b] 2");
  }

  @Test
  void aLongPollThatTimesOutTellsHowFarItCame() throws IOException {
    pull(0, "red");
    core.put(reading.topic, 0, "a", Property.TAGS, "blue");
    reading.run();
    reading.session.timeOut();
    assertThat(replies).containsExactly("NO_MATCHED_MESSAGE [] 1");
  }

  @Test
  void pollsPastTheBudgetAreRefusedUntilOneEnds() {
    pull(0, "*");
    pull(0, "*");
    reading.session.timeOut();
    pull(0, "*");
    assertThat(replies)
        .containsExactly(
            "this connection already has 1 pulls waiting, and the broker has no room for more",
            "NO_MESSAGE_IN_QUEUE [] 0");
  }

  @Test
  void aReplyWaitsForMemory() throws IOException {
    core.put(reading.topic, 0, "a");
    reading.session.hasRoom = false;
    pull(0, "*");
    reading.run();
    assertThat(replies).isEmpty();
    reading.session.makeRoom();
    reading.run();
    assertThat(replies).containsExactly("FOUND [a] 1");
  }

  @Test
  void anOffsetPastTheEndIsCorrected() {
    pull(5, "*");
    assertThat(replies).containsExactly("OFFSET_OVERFLOW_BADLY [] 0");
  }

  @Test
  void aGroupWithoutASubscriptionIsRefused() {
    assertThatThrownBy(() -> pull(0, null))
        .hasMessage("no heartbeat of group group has subscribed to Topic");
  }

  @Test
  void whetherAQueueIsYoungIsAskedOnThePool() throws IOException {
    var offsets =
        new QueueOffsets(
            core.topics,
            core.groups,
            core.consumerOffsets,
            new OffsetLookup(core.messages.log(), core.messages.queues()),
            queue -> false,
            reading.pool::add);
    assertThat(offsets.start(GROUP, TOPIC, 0, true)).isCompletedWithValue(0L);

    core.put(reading.topic, 0, "old");
    CompletableFuture<Long> start = offsets.start(GROUP, TOPIC, 0, true);
    assertThat(start).isNotDone();
    reading.run();
    assertThatThrownBy(start::join)
        .hasRootCauseMessage("group group has no offset in queue 0 of Topic");

    offsets.commit(GROUP, TOPIC, 0, 1);
    assertThat(offsets.start(GROUP, TOPIC, 0, true)).isCompletedWithValue(1L);
  }

  private void pull(long offset, String expression) {
    var request =
        new Puller.Request(
            GROUP, TOPIC, 0, offset, 32, 1 << 20, -1, OptionalLong.of(1000), "", expression, 0);
    assertThat(puller.pull(pulls, request, new Recorder())).isNull();
  }

  private final class Recorder implements Puller.Reply {
    @Override
    public boolean isWanted() {
      return true;
    }

    @Override
    public boolean send(Pull pull, PullBatch batch, boolean polled) {
      ByteBuffer records = ByteBuffer.allocate(batch.bytes());
      return batch.copyTo(records)
          && replies.add(batch.status() + " " + Reading.bodies(records) + " " + batch.nextOffset());
    }

    @Override
    public void refuse(RuntimeException failure) {
      replies.add(failure.getMessage());
    }
  }
}
