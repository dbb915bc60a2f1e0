package io.basaltmq.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.rocksdb.SteppedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verdicts that are delayed, repeated, contradicted and reordered, among kills and switches. */
class RandomVerdictsTest extends TransactionFixture {
  private record Sent(Order.Kind kind, CompletableFuture<Order.Result> result) {}

  private final List<SteppedTransactions.Half> halves = new ArrayList<>();
  private final Map<String, List<Sent>> verdicts = new HashMap<>();
  private final List<String> visible = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void theFirstVerdictIsTheOnlyOneAndEveryOpenTransactionIsCheckedAgain(long seed)
      throws IOException {
    var random = new Random(seed * 31 + engine.label().hashCode());
    store.rules = new CheckRules(Duration.ofSeconds(2), Duration.ofSeconds(5), 1000);
    for (int step = 0; step < 2000; step++) {
      act(random, "m" + step);
      collectVisible();
    }
    assertThat(store.messages.log().start()).as("retention took part").isPositive();
    store.retention = SteppedStore.keeping(Duration.ofDays(9999));
    store.settle();
    store.connected.add("g");
    store.asked.clear();
    store.after(Duration.ofMinutes(1));
    collectVisible();

    assertThat(visible).doesNotHaveDuplicates();
    assertThat(store.openCounts().getOrDefault("T", 0L)).isEqualTo(store.asked.size());
    halves.forEach(this::checkOutcome);
  }

  private void checkOutcome(SteppedTransactions.Half half) {
    List<Sent> sent = verdicts.getOrDefault(half.body(), List.of());
    List<Sent> won =
        sent.stream().filter(each -> each.result.getNow(null) == Order.Result.DONE).toList();
    // A verdict that a kill cut off may or may not have counted.
    if (sent.stream().allMatch(each -> each.result.isDone())) {
      assertThat(won).isEqualTo(sent.stream().limit(1).toList());
      assertThat(store.asked.contains(half)).isEqualTo(sent.isEmpty());
    }
    assertThat(won).hasSizeLessThanOrEqualTo(1);
    for (Sent first : won) {
      assertThat(visible.contains(half.body())).isEqualTo(first.kind == Order.Kind.COMMIT);
    }
    if (sent.stream().noneMatch(each -> each.kind == Order.Kind.COMMIT)) {
      assertThat(visible).doesNotContain(half.body());
    }
  }

  private void act(Random random, String body) throws IOException {
    int dice = random.nextInt(1000);
    if (dice < 100) {
      halves.add(store.begin("g", body));
    } else if (dice < 250 && !halves.isEmpty()) {
      var half =
          halves.get(Math.max(0, halves.size() - 1 - random.nextInt(1 + random.nextInt(40))));
      Order.Kind kind = random.nextBoolean() ? Order.Kind.COMMIT : Order.Kind.ROLL_BACK;
      Order order = random.nextBoolean() ? half.order(kind) : half.answer(kind);
      verdicts
          .computeIfAbsent(half.body(), unused -> new ArrayList<>())
          .add(new Sent(kind, store.transactions.submit(order)));
    } else if (dice < 260) {
      var unused = store.view.engine().choose(random.nextBoolean() ? engine : engine.other());
    } else if (dice < 980) {
      store.pass(Duration.ofMillis(random.nextInt(120)));
      store.step(random.nextInt(store.workerCount()));
    } else if (dice < 988) {
      if (!store.connected.remove("g")) {
        store.connected.add("g");
      }
    } else if (dice < 996) {
      store.retention = SteppedStore.keeping(Duration.ofDays(random.nextInt(3) == 0 ? 9 : 0));
    } else if (random.nextBoolean()) {
      killAndRebuild();
    } else {
      store.kill();
      store.open();
    }
  }

  private void collectVisible() {
    if (store.queue("T", 0).maxOffset() > visible.size()) {
      for (MessageRecord record : store.records("T", 0)) {
        if (record.queueOffset() == visible.size()) {
          visible.add(new String(record.body(), UTF_8));
        }
      }
    }
  }
}
