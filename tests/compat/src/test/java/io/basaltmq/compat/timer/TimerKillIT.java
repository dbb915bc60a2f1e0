package io.basaltmq.compat.timer;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.workload.Kills;
import io.basaltmq.compat.workload.TimerWorkload;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class TimerKillIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  @Differs("Stock fires early, and fires again after a kill.")
  void everyTimerFiresOnceAndOnTimeUnlessItWasRecalled() {
    Kills.run(rig, TimerWorkload::new).assertClean();
  }
}
