package io.basaltmq.timer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.store.rocksdb.SteppedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Workers in any order, with kills, rebuilds, retention, switches and clock steps: each timer ends
 * once.
 */
class RandomTimersTest extends TimerFixture {
  private final Map<String, SteppedTimers.Ticket> set = new LinkedHashMap<>();
  private final Map<String, CompletableFuture<Integer>> recalls = new HashMap<>();
  private final List<String> fired = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void noTimerIsLostDoubledEarlyOrFiredAfterItsRecall(long seed) throws IOException {
    var random = new Random(seed * 31 + engine.label().hashCode());
    for (int step = 0; step < 2500; step++) {
      act(random, "m" + step);
      collectFired();
    }
    assertThat(store.messages.log().start()).as("retention took part").isPositive();
    store.retention = SteppedStore.keeping(Duration.ofDays(9999));
    store.settle();
    collectFired();
    long pending = store.pending().getOrDefault("T", 0L);
    int firedBefore = fired.size();
    store.pass(Duration.ofDays(2));
    store.settle();
    collectFired();

    assertThat(fired).doesNotHaveDuplicates().hasSize(firedBefore + (int) pending);
    assertThat(store.view.counts().isEmpty()).isTrue();
    for (String body : set.keySet()) {
      CompletableFuture<Integer> recall =
          recalls.getOrDefault(body, CompletableFuture.completedFuture(0));
      // A recall that a kill cut off may or may not have counted.
      if (recall.isDone()) {
        assertThat(fired.contains(body)).as("%s fired", body).isEqualTo(recall.join() == 0);
      }
    }
  }

  private void act(Random random, String body) throws IOException {
    int dice = random.nextInt(1000);
    if (dice < 150) {
      long scale = new long[] {10, 1000, 30_000, 3_600_000}[random.nextInt(4)];
      set.put(body, store.set("T", body, Duration.ofMillis(1 + random.nextLong(scale))));
    } else if (dice < 200 && !set.isEmpty()) {
      String chosen = Iterables.get(set.keySet(), Math.max(0, set.size() - 1 - random.nextInt(30)));
      recalls.computeIfAbsent(chosen, unused -> store.timers.recall(set.get(chosen).handle()));
    } else if (dice < 210) {
      var unused = store.view.engine().choose(random.nextBoolean() ? engine : engine.other());
    } else if (dice < 985) {
      store.pass(Duration.ofMillis(random.nextInt(120)));
      store.step(random.nextInt(store.workerCount()));
    } else if (dice < 990) {
      store.stepClock(Duration.ofSeconds(random.nextInt(120) - 60));
    } else if (dice < 996) {
      store.retention = SteppedStore.keeping(Duration.ofDays(random.nextInt(3) == 0 ? 9 : 0));
    } else {
      collectFired();
      store.kill();
      if (random.nextBoolean()) {
        store.deleteIndexes();
      }
      store.open();
    }
  }

  private void collectFired() {
    if (store.queue("T", 0).maxOffset() > fired.size()) {
      for (MessageRecord record : store.records("T", 0)) {
        if (record.queueOffset() == fired.size()) {
          String body = new String(record.body(), UTF_8);
          long firedAt = Long.parseLong(record.property(Property.DEQUEUED_AT));
          assertThat(firedAt).isGreaterThanOrEqualTo(set.get(body).key().dueAt());
          fired.add(body);
        }
      }
    }
  }
}
