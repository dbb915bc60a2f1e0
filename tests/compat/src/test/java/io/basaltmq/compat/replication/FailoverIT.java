package io.basaltmq.compat.replication;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.workload.MixedWorkload;
import io.basaltmq.compat.workload.Tally;
import io.basaltmq.compat.workload.Trial;
import io.basaltmq.harness.Scratch;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class FailoverIT {
  private static final int ROUNDS = Integer.getInteger("kills.rounds", 2);
  private static final long SEED = Long.getLong("kills.seed", 1);

  @RegisterExtension final Rig rig = new Rig();

  @Test
  @Differs("Stock lets a second verdict count, and its promoted slave goes back to its last poll.")
  void aPromotedSlaveHasAllThatWasAcknowledgedAndRepeatsNothing() {
    var random = new Random(SEED);
    Pair pair =
        Pair.prepare(rig, Trial.broker().with("slaveTimeout", Patience.LIMIT_MILLIS), "SYNC_MASTER")
            .start();
    var trial = new Trial(rig, pair.master(), random.nextLong(), MixedWorkload::new);

    for (int round = 0; round < ROUNDS; round++) {
      trial.run(1_500 + random.nextInt(1_500), pair.master()::kill);
      pair = pair.promote("SYNC_MASTER");
      trial.moveTo(pair.master());
      // It may hold what nobody was told of, so it comes back empty.
      Scratch.deleteTree(pair.slave().storeDirectory());
      pair.slave().start();
      pair.awaitInSync();
    }

    Tally tally = trial.finish();
    System.out.printf("%d failovers, seed %d: %s%n", ROUNDS, SEED, tally);
    tally.assertClean();
  }
}
