package io.basaltmq.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import io.basaltmq.controller.protocol.BrokerHeartbeat;
import io.basaltmq.controller.protocol.ReplicaGroup;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ElectionsTest {
  private static final long SILENCE_MILLIS = 2_000;
  private static final ReplicaGroup UNLED =
      ReplicaGroup.empty("c", "a").withReplicas(List.of(replica(1), replica(2), replica(3)));
  private static final ReplicaGroup LED_BY_1 = UNLED.ledBy(1, 1).withInSync(List.of(1L, 2L, 3L));

  private long nowMillis;
  private final Liveness liveness =
      new Liveness(
          new Ticker() {
            @Override
            public long read() {
              return TimeUnit.MILLISECONDS.toNanos(nowMillis);
            }
          });

  @Test
  void aSilentMasterIsReplacedOnlyAfterItsTimeout() {
    hear(1, leading());
    nowMillis += SILENCE_MILLIS - 1;
    hear(2, following(100));
    assertThat(elected(LED_BY_1)).isEmpty();

    nowMillis++;
    ReplicaGroup next = new Elections(liveness, false).next(LED_BY_1).orElseThrow();
    assertThat(next.masterId()).isEqualTo(2);
    assertThat(next.epoch()).isEqualTo(2);
    assertThat(next.inSync()).containsExactly(2L);
  }

  @Test
  void aClosedConnectionNeedsNoTimeout() {
    liveness.hear(heartbeat(1, leading()), () -> false);
    hear(2, following(100));
    hear(3, following(200));
    assertThat(elected(LED_BY_1)).hasValue(3L);
  }

  @Test
  void aNewLeaderGivesTheMasterTimeToFindIt() {
    hear(2, following(100));
    assertThat(elected(LED_BY_1)).isEmpty();
    nowMillis += 3_000;
    hear(2, following(100));
    assertThat(elected(LED_BY_1)).hasValue(2L);
  }

  @Test
  void aControllerThatWasPausedBlamesNoBroker() {
    hear(1, leading());
    nowMillis += 60_000;
    liveness.excuse(TimeUnit.SECONDS.toNanos(60));
    hear(2, following(100));
    assertThat(elected(LED_BY_1)).isEmpty();
  }

  @Test
  void priorityCountsAmongThoseThatHaveLostNothing() {
    liveness.hear(heartbeat(1, leading()), () -> false);
    hear(2, new BrokerHeartbeat.Standing(1, 0, 1, 100, true, true, 1));
    hear(3, following(200));
    assertThat(elected(LED_BY_1)).hasValue(2L);

    hear(2, new BrokerHeartbeat.Standing(1, 0, 1, 100, false, true, 1));
    assertThat(elected(LED_BY_1)).hasValue(3L);
  }

  @Test
  void afterAllHaveRestartedTheLongestLogIsAwaited() {
    hear(1, restarted(100));
    hear(2, restarted(150));
    assertThat(elected(LED_BY_1)).isEmpty();
    hear(3, restarted(200));
    assertThat(elected(LED_BY_1)).hasValue(3L);
  }

  @Test
  void oneThatIsNotInSyncNeedsTheOperatorsLeave() {
    ReplicaGroup alone = LED_BY_1.withInSync(List.of(1L));
    liveness.hear(heartbeat(1, leading()), () -> false);
    hear(2, following(100));

    assertThat(elected(alone)).isEmpty();
    assertThatThrownBy(() -> new Elections(liveness, false).designate(alone, 2))
        .hasMessageContaining("not in sync");
    assertThat(new Elections(liveness, true).next(alone).orElseThrow().uncleanEpoch()).isEqualTo(2);
  }

  @Test
  void anEmptyBrokerIsNotElectedBeforeARunningMasterCouldSpeak() {
    hear(2, new BrokerHeartbeat.Standing(0, 0, 0, 0, false, true, 0));
    assertThat(elected(UNLED)).isEmpty();

    nowMillis += 3_000;
    hear(1, leading());
    assertThat(elected(UNLED)).hasValue(1L);
  }

  @Test
  void aFormerSlaveDoesNotBeginAGroup() {
    nowMillis += 3_000;
    hear(2, new BrokerHeartbeat.Standing(0, 0, 0, 100, false, false, 0));
    assertThat(elected(UNLED)).isEmpty();
    hear(1, new BrokerHeartbeat.Standing(0, 0, 0, 200, false, true, 0));
    assertThat(elected(UNLED)).hasValue(1L);
  }

  @Test
  void theEpochRisesAboveThatOfALatecomer() {
    hear(1, leading());
    hear(2, new BrokerHeartbeat.Standing(5, 5, 5, 900, true, true, 9));
    ReplicaGroup next = new Elections(liveness, false).next(UNLED.ledBy(1, 1)).orElseThrow();
    assertThat(next.masterId()).isEqualTo(1);
    assertThat(next.epoch()).isEqualTo(6);
  }

  @Test
  void aForgottenGroupIsHeardOutHoweverLongTheControllerHasLed() {
    nowMillis += 60_000;
    hear(2, following(100));
    assertThat(elected(UNLED)).isEmpty();

    nowMillis += 3_000;
    hear(1, leading());
    hear(2, following(100));
    assertThat(elected(UNLED)).hasValue(1L);
  }

  private Optional<Long> elected(ReplicaGroup group) {
    return new Elections(liveness, false).next(group).map(ReplicaGroup::masterId);
  }

  private void hear(long id, BrokerHeartbeat.Standing standing) {
    liveness.hear(heartbeat(id, standing), () -> true);
  }

  private static BrokerHeartbeat heartbeat(long id, BrokerHeartbeat.Standing standing) {
    return new BrokerHeartbeat(
        "c", "a", replica(id).token(), id, replica(id).address(), SILENCE_MILLIS, 0, standing);
  }

  private static ReplicaGroup.Replica replica(long id) {
    return new ReplicaGroup.Replica(id, "token" + id, "127.0.0.1:" + id);
  }

  private static BrokerHeartbeat.Standing leading() {
    return new BrokerHeartbeat.Standing(1, 1, 1, 200, true, true, 9);
  }

  private static BrokerHeartbeat.Standing following(long logEnd) {
    return new BrokerHeartbeat.Standing(1, 0, 1, logEnd, true, true, 9);
  }

  private static BrokerHeartbeat.Standing restarted(long logEnd) {
    return new BrokerHeartbeat.Standing(1, 0, 1, logEnd, false, true, 9);
  }
}
