package io.basaltmq.broker.core.pull;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeldPullBudgetTest {
  private static final int BYTES_MAX = 64 << 20;
  private static final int PULL = 400;

  private final HeldPullBudget budget = new HeldPullBudget(BYTES_MAX);

  @Test
  void greedyConnectionsStayWithinItAndLeaveRoomForAModestOne() {
    int total = 0;
    for (int connection = 0; connection < 100; connection++) {
      total += hold(40_000) * PULL;
    }
    assertThat(total).isLessThan(BYTES_MAX);
    assertThat(hold(200)).isEqualTo(200);

    budget.giveBack(total);
    assertThat(hold(40_000)).isEqualTo(40_000);
  }

  private int hold(int wanted) {
    int held = 0;
    while (held < wanted && budget.tryTake(PULL, held * PULL)) {
      held++;
    }
    return held;
  }
}
