package io.basaltmq.compat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A checker's counts: of what a run exercised, and of the promises that were broken. */
public final class Tally {
  private static final int EXAMPLES = 3;

  private final Map<String, Integer> events = new LinkedHashMap<>();
  private final Map<String, List<Object>> faults = new LinkedHashMap<>();

  void event(String name, boolean happened) {
    events.merge(name, happened ? 1 : 0, Integer::sum);
  }

  void events(String name, int count) {
    events.merge(name, count, Integer::sum);
  }

  void fault(String name, boolean happened, Object culprit) {
    List<Object> culprits = faults.computeIfAbsent(name, key -> new ArrayList<>());
    if (happened) {
      culprits.add(culprit);
    }
  }

  void faults(String name, List<?> culprits) {
    faults.computeIfAbsent(name, key -> new ArrayList<>()).addAll(culprits);
  }

  /** Takes over another's counts, under names that begin with the prefix. */
  void include(String prefix, Tally other) {
    other.events.forEach((name, count) -> events.put(prefix + " " + name, count));
    other.faults.forEach((name, culprits) -> faults.put(prefix + " " + name, culprits));
  }

  /** Fails on any fault, and on a run that never met one of the cases it is there for. */
  public void assertClean() {
    assertCleanWhetherOrNot();
  }

  /** The same, for a run that cannot be sure to meet the named cases. */
  public void assertCleanWhetherOrNot(String... chanceEvents) {
    faults.forEach(
        (name, culprits) ->
            assertThat(culprits.stream().limit(EXAMPLES)).as("%s, of %s", name, this).isEmpty());
    Map<String, Integer> required = new LinkedHashMap<>(events);
    List.of(chanceEvents).forEach(required::remove);
    assertThat(required).as("what the run exercised").isNotEmpty().doesNotContainValue(0);
  }

  @Override
  public String toString() {
    var text = new StringJoiner(", ");
    events.forEach((name, count) -> text.add(count + " " + name));
    faults.forEach((name, culprits) -> text.add(culprits.size() + " " + name));
    return text.toString();
  }
}
