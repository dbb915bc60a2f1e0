package io.basaltmq.bench;

/** One thing to measure. To add one, implement this and name it in {@link Options}. */
interface Workload {
  int QUEUES = 16;

  /** The heading of its table. */
  String title();

  /** Warms up, measures, and reads back what was acknowledged. */
  Result run(Rig rig);
}
