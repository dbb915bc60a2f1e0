package io.basaltmq.compat.engine;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class EngineChoiceIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  @OursOnly("Stock has no status request.")
  void theSharedBrokerIsOnTheEnginesOfThisRun() {
    for (Store store : Store.values()) {
      assertThat(store.status(rig.broker()))
          .containsEntry("engine", Specs.ON_FILE_ENGINES ? Store.FILE : Store.ROCKSDB);
    }
  }

  @Test
  @Differs("Stock leaves what is pending in the engine that was turned off.")
  void editingTheFileBetweenRunsMovesEverything() throws IOException {
    Server server = rig.start(Hurried.broker().with(keysFor(Store.ROCKSDB)));
    server.keepConfig();
    BrokerApi broker = rig.broker(server);
    MessageQueue plain = broker.createQueue();
    MessageQueue timed = broker.createQueue();
    var backlog = new Backlog(broker, 500);
    List<String> sent = new ArrayList<>();
    List<String> timers = new ArrayList<>();

    for (String engine : List.of(Store.FILE, Store.ROCKSDB)) {
      List<String> more = Messages.numbered(engine, 50);
      broker.sendAll(plain, more);
      sent.addAll(more);
      List<Long> places = logOffsets(broker.read(plain));
      broker.commit("readers", plain, sent.size() - 7);
      long dueAt = System.currentTimeMillis() + 1_500;
      broker.call(Timers.set(timed, engine, Timers.DELIVER_MS, dueAt)).ok();
      timers.add(engine);

      server.stop();
      edit(server, keysFor(engine));
      server.start();
      broker = rig.broker(server);

      for (Store store : Store.values()) {
        store.awaitEngine(server, broker, engine);
      }
      assertThat(broker.minOffset(plain)).isZero();
      assertThat(Messages.bodies(broker.read(plain))).isEqualTo(sent);
      assertThat(logOffsets(broker.read(plain))).isEqualTo(places);
      assertThat(broker.committed("readers", plain)).hasValue(sent.size() - 7);
      assertThat(Timers.deliveredBy(broker, timed, dueAt))
          .filteredOn(body -> !body.startsWith("last"))
          .isEqualTo(timers);
    }
    assertThat(broker.send(plain, "next")).isEqualTo(sent.size());
    backlog.assertIsAllThatIsPending(broker);
  }

  @Test
  @Differs("Stock refuses the timer switch unless RocksDB was enabled at its start.")
  void aSwitchThatFailsLeavesTheOldEngineAndAnotherMayFollow() throws IOException {
    Server server = rig.start(Hurried.broker().with(keysFor(Store.ROCKSDB)));
    BrokerApi broker = rig.broker(server);
    Configs config = Configs.ofBroker(broker.wire());
    var backlog = new Backlog(broker, 100);
    Path obstacle = Files.createFile(Store.TIMERS.directory(server).resolve(Store.FILE));

    config.update("timerRocksDBEnable=false");

    eventually(() -> assertThat(config.read()).containsEntry("timerRocksDBEnable", "true"));
    eventually(() -> assertThat(server.configFile()).content().contains("timerRocksDBEnable=true"));
    assertThat(Store.TIMERS.status(broker))
        .containsEntry("engine", Store.ROCKSDB)
        .containsKey("lastFailure");

    Files.deleteIfExists(obstacle);
    config.update("timerRocksDBEnable=false").ok();
    Store.TIMERS.awaitEngine(server, broker, Store.FILE);
    Store.TRANSACTIONS.awaitEngine(server, broker, Store.ROCKSDB);
    backlog.assertIsAllThatIsPending(broker);
  }

  private static Map<String, ?> keysFor(String engine) {
    boolean rocks = engine.equals(Store.ROCKSDB);
    return Map.of(
        Store.QUEUES.key, rocks ? "defaultRocksDB" : "default",
        Store.TIMERS.key, rocks,
        Store.TRANSACTIONS.key, rocks);
  }

  private static void edit(Server server, Map<String, ?> values) throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(server.configFile()));
    values.forEach(
        (key, value) ->
            lines.replaceAll(line -> line.startsWith(key + "=") ? key + "=" + value : line));
    Files.write(server.configFile(), lines);
  }

  private static List<Long> logOffsets(List<MessageExt> messages) {
    return messages.stream().map(MessageExt::getCommitLogOffset).toList();
  }
}
