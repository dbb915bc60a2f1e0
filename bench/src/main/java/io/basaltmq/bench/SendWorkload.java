package io.basaltmq.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Single sends, as fast as the broker acknowledges them. */
record SendWorkload(Duration duration, int connections, int inFlightEach)
    implements ThroughputWorkload {

  @Override
  public String title() {
    return "send: 1 KiB single sends, JSON headers, %s queues, %s connections with %s in flight each"
        .formatted(QUEUES, connections, inFlightEach);
  }

  @Override
  public Result run(Rig rig) {
    Sender sender = rig.sender();
    var preparation = new Tally("the warm-up");
    long reserved = sender.room() / 2;
    Warmup.Outcome warmup =
        rig.warmup()
            .run(
                time -> {
                  sender.sendFor(time, sender.room() - reserved, preparation);
                  // Leaves no work over for the measurement. At every step, since a request that
                  // is new to the broker after the warm-up would undo its compiled code.
                  rig.audit().awaitReadable();
                  return sender.room() > reserved;
                });

    var measured = new Tally("the measurement");
    Meter.Reading reading =
        rig.meter()
            .measure(
                () -> sender.sendFor(duration, Long.MAX_VALUE, measured),
                rig.audit()::awaitReadable);

    List<String> notes = new ArrayList<>(List.of(warmup.describe()));
    if (reading.elapsed().compareTo(duration) < 0) {
      notes.add("CUT SHORT by the disk budget; raise --disk");
    }
    notes.add(
        "every queue seen readable " + reading.settling().toMillis() + " ms after the last reply");
    return Result.audited(rig.audit(), preparation, measured, reading, notes);
  }
}
