package io.basaltmq.replication;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.common.lifecycle.Signal;
import io.basaltmq.controller.protocol.ReplicaGroup;
import io.basaltmq.controller.protocol.SyncSetChange;
import io.basaltmq.store.file.SteppedFileStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The master is replica 1. The test plays its log, its replicas and the controllers. */
class InSyncSetTest {
  private static final int EPOCH = 5;
  private static final Duration LAG_MAX = Duration.ofSeconds(8);

  private SteppedFileStore store;
  private InSyncSet set;
  private long logEnd = 100;
  private int inSyncMin = 1;
  private ReplicaGroup group =
      ReplicaGroup.empty("cluster", "broker")
          .withReplicas(
              LongStream.of(1, 2, 3)
                  .mapToObj(id -> new ReplicaGroup.Replica(id, "t" + id, "a" + id))
                  .toList())
          .ledBy(1, EPOCH);

  private final class Replica implements ReplicaConnection {
    private long copied;
    private boolean open = true;

    Replica(long id) {
      assertThat(set.greet(new ReplicaHandshake(EPOCH, id), this)).isTrue();
    }

    void copy(long upTo) {
      copied = upTo;
      set.acknowledged();
    }

    @Override
    public long copied() {
      return copied;
    }

    @Override
    public boolean isOpen() {
      return open;
    }
  }

  @BeforeEach
  void lead(@TempDir Path directory) throws IOException {
    store = new SteppedFileStore(directory).open();
    set =
        new InSyncSet(
            group,
            () -> logEnd,
            store.messages.replicas(),
            () -> new FailoverRules(LAG_MAX, LAG_MAX, inSyncMin, LAG_MAX, 0, false),
            new Signal(),
            store.ticker);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aLoneMasterConfirmsWhatItAppendsAndAsksNothing() {
    append(200);

    assertThat(set.confirmed()).isEqualTo(200);
    assertThat(wanted()).isEmpty();
  }

  @Test
  void aNewcomerThatIsBehindHoldsNothingUp() {
    new Replica(2).copy(50);
    assertThat(wanted()).isEmpty();
    append(200);

    assertThat(set.confirmed()).isEqualTo(200);
    assertThat(set.hasNewcomer()).isTrue();
  }

  @Test
  void aNewcomerIsAwaitedBeforeTheControllersAreAsked() {
    var replica = new Replica(2);
    replica.copy(100);
    append(200);
    assertThat(wanted()).as("it lacks what is confirmed").isEmpty();
    append(300);
    assertThat(set.confirmed()).isEqualTo(200);

    replica.copy(200);
    assertThat(set.request(true))
        .contains(new SyncSetChange("broker", EPOCH, group.setEpoch(), List.of(1L, 2L)));
    agree(1L, 2L);
    assertThat(wanted()).isEmpty();
    assertThat(set.hasNewcomer()).isFalse();
  }

  @Test
  void nobodyBeginsToJoinWithoutAControllerOrUnknownToThem() {
    new Replica(9).copy(100);
    assertThat(wanted()).isEmpty();
    new Replica(2).copy(100);
    assertThat(set.request(false)).isEmpty();

    append(200);
    assertThat(set.confirmed()).isEqualTo(200);
  }

  @Test
  void theSlowestMemberSaysWhatIsConfirmed() {
    agree(1L, 2L, 3L);
    append(400);
    new Replica(2).copy(400);
    assertThat(set.confirmed()).as("a member has not connected").isEqualTo(100);

    new Replica(3).copy(250);
    assertThat(set.confirmed()).isEqualTo(250);
  }

  @Test
  void aLaggardIsAwaitedUntilTheControllersHaveDroppedIt() {
    agree(1L, 2L);
    new Replica(2).copy(100);
    assertThat(wanted()).isEmpty();
    append(200);
    store.pass(LAG_MAX.minusMillis(1));
    assertThat(wanted()).isEmpty();

    store.pass(Duration.ofMillis(1));
    assertThat(wanted()).contains(List.of(1L));
    assertThat(set.confirmed()).isEqualTo(100);
    agree(1L);
    assertThat(set.confirmed()).isEqualTo(200);
  }

  @Test
  void aMemberThatIsAlwaysOneStepBehindStays() {
    agree(1L, 2L);
    var replica = new Replica(2);
    for (int step = 0; step < 10; step++) {
      append(logEnd + 100);
      replica.copy(logEnd - 100);
      store.pass(LAG_MAX.dividedBy(3));
      assertThat(wanted()).isEmpty();
    }
  }

  @Test
  void aRequestWithoutAnAnswerMayHaveBeenGrantedUntilALaterSetSaysOtherwise() {
    var replica = new Replica(2);
    replica.copy(100);
    assertThat(wanted()).contains(List.of(1L, 2L));
    replica.open = false;
    append(200);

    assertThat(wanted()).as("the equal set is stated anew").contains(List.of(1L));
    set.agree(group);
    assertThat(set.confirmed()).isEqualTo(100);
    agree(1L);
    assertThat(set.confirmed()).isEqualTo(200);
  }

  @Test
  void anOlderWordOfTheControllersChangesNothing() {
    ReplicaGroup alone = group;
    agree(1L, 2L);
    set.agree(alone);
    append(200);

    assertThat(set.confirmed()).isEqualTo(100);
  }

  @Test
  void tooFewMembersConfirmNothingAndSayWhy() {
    inSyncMin = 2;
    append(200);
    assertThat(set.confirmed()).isEqualTo(100);
    assertThat(set.problem()).isEqualTo("1 replicas are in sync, and minInSyncReplicas is 2");

    new Replica(2).copy(200);
    agree(1L, 2L);
    assertThat(set.confirmed()).isEqualTo(200);
    assertThat(set.problem()).isNull();
  }

  @Test
  void aGreetingOfAnotherEpochOrWithTheMastersIdIsRefused() {
    var connection = new Replica(3);

    assertThat(set.greet(new ReplicaHandshake(EPOCH - 1, 2), connection)).isFalse();
    assertThat(set.greet(new ReplicaHandshake(EPOCH + 1, 2), connection)).isFalse();
    assertThat(set.greet(new ReplicaHandshake(EPOCH, 1), connection)).isFalse();
  }

  private void append(long upTo) {
    logEnd = upTo;
    set.appended();
  }

  private void agree(Long... members) {
    group = group.withInSync(List.of(members));
    set.agree(group);
  }

  private Optional<List<Long>> wanted() {
    return set.request(true).map(SyncSetChange::inSync);
  }
}
