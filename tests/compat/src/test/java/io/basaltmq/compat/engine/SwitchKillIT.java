package io.basaltmq.compat.engine;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Admins;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.workload.MixedWorkload;
import io.basaltmq.compat.workload.Tally;
import io.basaltmq.compat.workload.Trial;
import io.basaltmq.harness.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Differs("Stock refuses the timer switch, strands transactions, and delivers twice after a kill.")
@Tag("slow")
class SwitchKillIT {
  private static final long SEED = Long.getLong("kills.seed", 1);

  /** Enough that a switch lasts for several looks at the status. */
  private static final int BACKLOG = 20_000;

  /** Holds only backlog, so once it is gone, some of that has been carried. */
  private static final String FIRST_SEGMENT = "commitlog/00000000000000000000";

  private static final int ROUNDS = 4;
  private static final int MID_SWITCH_KILLS = 2;

  /** A kill may come too late for its switch, and then another round is needed. */
  private static final int ROUNDS_MAX = 10;

  /** Odd, so that the rounds end on each engine in turn. */
  private static final int FLIPS_PER_ROUND = 5;

  @RegisterExtension final Rig rig = new Rig();

  private final Random random = new Random(SEED);
  private final List<String> midSwitchKills = new ArrayList<>();
  private Server server;
  private BrokerApi broker;
  private DefaultMQAdminExt admin;
  private MixedWorkload workload;
  private String chosen = Specs.ON_FILE_ENGINES ? Store.FILE : Store.ROCKSDB;
  private int flips;

  @Test
  void flipsAndKillsLoseNothingAndDoubleNothing() throws Exception {
    server = rig.start(Trial.broker().with("fileReservedTime", 72));
    server.keepConfig();
    broker = rig.broker(server);
    admin = Admins.start(rig, rig.sideNameServer());
    var backlog = new Backlog(broker, BACKLOG);
    var trial =
        new Trial(rig, server, random.nextLong(), queues -> workload = new MixedWorkload(queues));

    int kills = 0;
    while (kills < ROUNDS || (midSwitchKills.size() < MID_SWITCH_KILLS && kills < ROUNDS_MAX)) {
      if (kills == ROUNDS - 1) {
        // Only now, since carrying the backlog over and over makes each flip slow.
        Configs.ofBroker(broker.wire()).update("fileReservedTime=1").ok();
      }
      trial.run(200 + random.nextInt(300), this::flipAndKill);
      kills++;
      server.start();
      broker = rig.broker(server);
      awaitChosenEngine();
    }
    Tally tally = trial.finish();
    System.out.printf(
        "%d flips of each store, %d kills, seed %d, in mid-switch %s: %s%n",
        flips, kills, SEED, midSwitchKills, tally);

    // Busy with the backlog, retention may reach none of the traffic while it is pending.
    tally.assertCleanWhetherOrNot("timers carried and fired", "transactions carried and settled");
    eventually(() -> assertThat(server.storeDirectory().resolve(FIRST_SEGMENT)).doesNotExist());
    assertThat(midSwitchKills).as("kills in mid-switch").hasSize(MID_SWITCH_KILLS);
    rollBackWhatTheWorkloadLeftOpen();
    backlog.assertIsAllThatIsPending(broker);
  }

  private void flipAndKill() {
    for (int i = 1; i < FLIPS_PER_ROUND; i++) {
      flipOneByOne();
    }
    if (midSwitchKills.size() < MID_SWITCH_KILLS) {
      flipBothAndKillMeanwhile();
    } else {
      flipOneByOne();
      Patience.untilAfter(System.currentTimeMillis() + random.nextInt(300));
      server.kill();
    }
  }

  private void flipOneByOne() {
    chooseOther();
    if (random.nextBoolean()) {
      String letter = chosen.equals(Store.FILE) ? "F" : "R";
      assertDoesNotThrow(() -> admin.switchTimerEngine(server.address(), letter));
    } else {
      update(choiceFor(List.of(Store.TIMERS)));
    }
    update(choiceFor(List.of(Store.TRANSACTIONS)));
    awaitChosenEngine();
  }

  private void flipBothAndKillMeanwhile() {
    chooseOther();
    Properties choice = choiceFor(Store.SWITCHABLE);
    int percent = 1 + random.nextInt(40);
    // The reply waits for the switch, so the kill usually takes it.
    var reply = CompletableFuture.runAsync(() -> update(choice), task -> new Thread(task).start());
    int reached = -1;
    long deadline = System.currentTimeMillis() + Patience.LIMIT_MILLIS;
    while (reached < percent && !reply.isDone() && System.currentTimeMillis() < deadline) {
      reached = Math.min(progressOf(Store.TIMERS), progressOf(Store.TRANSACTIONS));
    }
    server.kill();
    // The status is a moment old. The files say where the kill really fell.
    if (reached >= 0
        && Store.SWITCHABLE.stream().allMatch(one -> one.isHalfCopied(server, chosen))) {
      midSwitchKills.add("to %s at %d%%".formatted(chosen, reached));
    }
  }

  private int progressOf(Store store) {
    JSONObject status = store.status(broker);
    return chosen.equals(status.getString("switchingTo"))
        ? status.getIntValue("switchPercent")
        : -1;
  }

  private void chooseOther() {
    chosen = Store.other(chosen);
    flips++;
  }

  private Properties choiceFor(List<Store> stores) {
    var choice = new Properties();
    stores.forEach(store -> choice.put(store.key, String.valueOf(chosen.equals(Store.ROCKSDB))));
    return choice;
  }

  private void update(Properties choice) {
    assertDoesNotThrow(() -> admin.updateBrokerConfig(server.address(), choice));
  }

  private void awaitChosenEngine() {
    for (Store store : Store.SWITCHABLE) {
      store.awaitEngine(server, broker, chosen);
      assertThat(store.pending(broker)).as("pending %s", store).isGreaterThanOrEqualTo(BACKLOG);
    }
    assertThat(Configs.ofBroker(broker.wire()).read())
        .containsAllEntriesOf(choiceFor(Store.SWITCHABLE));
  }

  /** Such as a transaction that was stored, and whose acknowledgement a kill took. */
  private void rollBackWhatTheWorkloadLeftOpen() {
    broker.call(Half.heartbeat(workload.transactions().group())).ok();
    long open = Store.TRANSACTIONS.pending(broker);
    for (int checks = 0; open > BACKLOG && checks < 10_000; checks++) {
      Frame verdict = broker.call(Half.askedAboutIn(broker.wire().nextRequest()).rollback());
      // Counted here, since a busy view is late, and no check comes once all are settled.
      open -= verdict.code() == ResponseCode.SUCCESS ? 1 : 0;
    }
    eventually(() -> assertThat(Store.TRANSACTIONS.pending(broker)).isEqualTo(BACKLOG));
  }
}
