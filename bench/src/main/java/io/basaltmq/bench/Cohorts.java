package io.basaltmq.bench;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;

/** Everything that was sent to one broker, and the clock by which it is judged. */
final class Cohorts {
  private final List<Cohort> all = new ArrayList<>();
  private final InstantSource clock;
  private long arrivals;

  Cohorts(InstantSource clock) {
    this.clock = clock;
  }

  Cohort add(String phase, Cohort.Kind kind) {
    return add(phase, kind, index -> Parcel.NOT_A_TIMER);
  }

  Cohort add(String phase, Cohort.Kind kind, IntToLongFunction dueMillisByIndex) {
    var cohort = new Cohort(all.size(), phase, kind, dueMillisByIndex);
    all.add(cohort);
    return cohort;
  }

  Cohort of(Parcel parcel) {
    if (parcel.cohort() < 0 || parcel.cohort() >= all.size()) {
      throw new BenchFailure("%s arrived, and was never sent.", parcel);
    }
    return all.get(parcel.cohort());
  }

  void arrive(Parcel parcel, long nowMicros) {
    of(parcel).arrive(parcel, nowMicros);
    arrivals++;
  }

  long arrivals() {
    return arrivals;
  }

  long sum(ToLongFunction<Cohort> count) {
    return all.stream().mapToLong(count).sum();
  }

  List<String> describeRefusals() {
    return all.stream().flatMap(cohort -> cohort.sends().describeRefusals().stream()).toList();
  }

  long nowMillis() {
    return clock.millis();
  }

  long nowMicros() {
    Instant now = clock.instant();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
  }
}
