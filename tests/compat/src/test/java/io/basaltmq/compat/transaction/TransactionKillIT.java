package io.basaltmq.compat.transaction;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.workload.Kills;
import io.basaltmq.compat.workload.TransactionWorkload;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class TransactionKillIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  @Differs("Stock delivers once for each commit, also after a rollback.")
  void theFirstVerdictIsFinalAndEveryOpenTransactionIsCheckedAgain() {
    Kills.run(rig, TransactionWorkload::new).assertClean();
  }
}
