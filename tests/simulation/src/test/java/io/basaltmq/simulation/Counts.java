package io.basaltmq.simulation;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** How often each thing has happened, to show that a run has met what it is meant to test. */
final class Counts {
  private final Map<String, Long> byName = new ConcurrentSkipListMap<>();

  void add(String name) {
    add(name, 1);
  }

  void add(String name, long count) {
    byName.merge(name, count, Long::sum);
  }

  Map<String, Long> byName() {
    return byName;
  }
}
