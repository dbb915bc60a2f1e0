package io.basaltmq.compat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.rocketmq.common.message.MessageQueue;

/** A trial whose disturbance is SIGKILL. */
public final class Kills {
  private static final int ROUNDS = Integer.getInteger("kills.rounds", 3);
  private static final long SEED = Long.getLong("kills.seed", 1);

  private Kills() {}

  /**
   * Of three rounds, the second also loses the indexes, and the third is killed again as it starts.
   */
  public static Tally run(Rig rig, Function<List<MessageQueue>, Workload> kind) {
    var random = new Random(SEED);
    Server server = rig.start(Trial.broker());
    var trial = new Trial(rig, server, random.nextLong(), kind);
    for (int round = 0; round < ROUNDS; round++) {
      trial.run(2_000 + random.nextInt(3_000), server::kill);
      if (round % 3 == 1) {
        Path indexes = server.storeDirectory().resolve("basalt-index");
        assertThat(indexes).isDirectory();
        Scratch.deleteTree(indexes);
      }
      if (round % 3 == 2) {
        server.launch();
        Patience.untilAfter(System.currentTimeMillis() + 300 + random.nextInt(1_200));
        server.kill();
      }
      server.start();
    }
    Tally tally = trial.finish();
    System.out.printf("%d kills, seed %d: %s%n", ROUNDS, SEED, tally);
    return tally;
  }
}
