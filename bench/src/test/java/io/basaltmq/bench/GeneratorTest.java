package io.basaltmq.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.bench.FakeBroker.Fault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The generator and its audit, over real sockets, against brokers that do and do not behave. */
@Timeout(60)
class GeneratorTest {
  private static final int CONNECTIONS = 2;
  private static final int CAPACITY = 2_000;
  private static final Duration SHORT = Duration.ofMillis(100);
  private static final Duration LONG = Duration.ofSeconds(30);

  private final Tally tally = new Tally("the test");
  private FakeBroker broker;
  private Pipeline pipeline;
  private Rig rig;

  private void start(Fault fault) throws IOException {
    broker = new FakeBroker(fault, CONNECTIONS);
    pipeline = new Pipeline(broker.port(), CONNECTIONS, 8, fault == Fault.SILENCE ? SHORT : LONG);
    var messages = new Messages();
    var states = new Ledger(Shape.PLAIN, 0);
    var admin = new Admin(pipeline);
    var frames = new SendFrames(Shape.PLAIN, messages, InstantSource.system());
    var puller = new Puller(pipeline, admin, new RecordCheck(states, messages));
    var ticks = new AtomicLong();
    rig =
        new Rig(
            new Sender(pipeline, frames, states, CAPACITY),
            puller,
            states,
            new Audit(admin, puller, states, SHORT),
            new Warmup(
                () -> Duration.ZERO,
                () -> Duration.ofSeconds(ticks.incrementAndGet()),
                Duration.ofSeconds(1)),
            new Meter(() -> Duration.ZERO, Map.of(), () -> Duration.ZERO));
  }

  @AfterEach
  void stop() throws IOException {
    pipeline.close();
    broker.close();
  }

  @Test
  void spreadsSendsOverTheQueuesAndReadsAllBack() throws IOException {
    start(Fault.NONE);
    rig.sender().fill(40 * 16, tally);

    var pulls = new Tally("the read-back");
    assertThat(rig.audit().readBack(pulls)).isEqualTo(640);
    assertThat(rig.states().ends()).hasSize(16).containsOnly(40);
    assertThat(pulls.messages()).isEqualTo(640);
    assertThat(pulls.successes()).as("32, then 8, from each queue").isEqualTo(32);
    assertThat(tally.refusals()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"REFUSE_EVERY_TENTH_SEND, 2", "STORE_BUT_FAIL_EVERY_TENTH_SEND, 10"})
  void countsARefusalAndNotItsMessage(Fault fault, int code) throws IOException {
    start(fault);
    rig.sender().sendFor(LONG, 200, tally);

    assertThat(tally.messages()).isEqualTo(180);
    assertThat(tally.describeRefusals())
        .containsExactly(
            "REFUSED 20 requests during the test with code " + code + ", the first with \"why\"");
    assertThat(rig.audit().readBack(new Tally("the read-back"))).isEqualTo(180);
  }

  @Test
  void repeatsARefusedPullAndCountsIt() throws IOException {
    start(Fault.REFUSE_EVERY_OTHER_PULL);
    rig.sender().fill(64, new Tally("the fill"));
    rig.audit().readBack(tally);

    assertThat(tally.messages()).isEqualTo(64);
    assertThat(tally.refusals()).isEqualTo(15);
  }

  @ParameterizedTest
  @CsvSource({
    "REFUSE_EVERY_SEND, 64 messages short",
    "REFUSE_EVERY_PULL, cannot be read",
    "REPEAT_OFFSET, were both acknowledged at offset 0",
    "STORE_TWICE, 'hold 70 messages, but 64 were sent'",
    "SILENCE, 16 requests unanswered",
    "HANG_UP, broker"
  })
  void failsOnABrokerThatMisbehaves(Fault fault, String complaint) throws IOException {
    start(fault);
    assertThatThrownBy(
            () -> {
              rig.sender().fill(64, tally);
              rig.audit().readBack(tally);
            })
        .isInstanceOf(BenchFailure.class)
        .hasMessageContaining(complaint);
  }

  @ParameterizedTest
  @CsvSource({
    "0, is not a whole record",
    "5, is not a whole record",
    "10, wrong body checksum",
    "15, of queue 2",
    "27, answered with offset 0",
    "91, holds message",
    "600, changed body",
    "1111, changed body",
    "1115, changed topic",
    "1165, lost its UNIQ_KEY"
  })
  void findsOneChangedBitInARecord(int at, String complaint) throws IOException {
    start(Fault.NONE);
    rig.sender().fill(64, tally);
    broker.queue(3).get(1)[at] ^= 1;

    assertThatThrownBy(() -> rig.audit().readBack(tally))
        .hasMessageStartingWith("Offset 1 of queue 3")
        .hasMessageContaining(complaint);
  }

  @Test
  void findsAMessageThatIsNotWhereItWasAcknowledged() throws IOException {
    start(Fault.NONE);
    rig.sender().fill(64, tally);
    List<byte[]> queue = broker.queue(3);
    queue.set(1, ByteBuffer.wrap(queue.get(2).clone()).putLong(20, 1).array());

    assertThatThrownBy(() -> rig.audit().readBack(tally))
        .hasMessageStartingWith("Offset 1 of queue 3 holds message");
  }

  @Test
  void findsALostMessage() throws IOException {
    start(Fault.NONE);
    rig.sender().fill(64, tally);
    broker.queue(0).remove(3);

    assertThatThrownBy(() -> rig.audit().readBack(tally))
        .hasMessage("Queue 0 still ends at 3, but offset 3 was acknowledged.");
  }

  @Test
  void holdsASlaveToWhatItsMasterAcknowledged() throws IOException {
    start(Fault.NONE);
    rig.sender().fill(64, new Tally("the fill"));
    try (var slave = new FakeBroker(Fault.NONE, 1);
        var toSlave = new Pipeline(slave.port(), 1, 8, LONG)) {
      for (int queue = 0; queue < Workload.QUEUES; queue++) {
        for (byte[] record : broker.queue(queue)) {
          slave.queue(queue).add(record.clone());
        }
      }
      Audit audit = rig.withSlave(toSlave).audit();
      assertThat(audit.readBack(tally)).isEqualTo(64);
      assertThat(tally.messages()).as("each from both").isEqualTo(128);

      byte[] lost = slave.queue(0).remove(3);
      assertThatThrownBy(audit::awaitReadable)
          .hasMessage("On the slave: Queue 0 still ends at 3, but offset 3 was acknowledged.");

      slave.queue(0).add(lost);
      slave.queue(3).get(1)[600] ^= 1;
      assertThatThrownBy(() -> audit.readBack(tally))
          .hasMessage("On the slave: Offset 1 of queue 3 has a changed body.");
    }
  }

  @Test
  void sendWorkloadStopsAtTheDiskBudgetAndSaysSo() throws IOException {
    start(Fault.NONE);
    Result result =
        new SendWorkload(SendWorkload.Variant.PLAIN, LONG, CONNECTIONS, 8, List.of()).run(rig);

    assertThat(rig.states().sent()).isEqualTo(CAPACITY);
    assertThat(result.tally().messages()).isBetween(CAPACITY / 2L, CAPACITY - 1L);
    assertThat(result.notes())
        .contains("all 2,000 acknowledged messages read back intact")
        .anyMatch(note -> note.startsWith("CUT SHORT"));
  }

  @Test
  void drainWorkloadMeasuresOnlyTheBacklog() throws IOException {
    start(Fault.NONE);
    Result result = new DrainWorkload(512, CONNECTIONS, List.of()).run(rig);

    assertThat(result.tally().messages()).isEqualTo(512);
    assertThat(result.notes())
        .contains("32.0 messages per pull", "all 1,024 acknowledged messages read back intact");
  }

  @Test
  void eachPoppedMessageIsAcknowledgedWithItsHandle() throws IOException {
    Popper popper = popAll(Fault.NONE);
    assertThat(broker.handles())
        .hasSize(64)
        .doesNotHaveDuplicates()
        .contains("0 1234 60000 5 0 broker-a 7 3");
    assertThat(popper.doubled()).isZero();
    assertThat(popper.leftOver()).isZero();

    rig.sender().fill(1, tally);
    assertThat(popper.leftOver()).isOne();
  }

  @Test
  void aMessageThatIsPoppedTwiceIsCounted() throws IOException {
    assertThat(popAll(Fault.POP_TWICE).doubled()).isEqualTo(Workload.QUEUES);
  }

  private Popper popAll(Fault fault) throws IOException {
    start(fault);
    rig.sender().fill(64, tally);
    var popper = new Popper(pipeline, new RecordCheck(rig.states(), new Messages()), false);
    popper.consume(64, tally);
    return popper;
  }
}
