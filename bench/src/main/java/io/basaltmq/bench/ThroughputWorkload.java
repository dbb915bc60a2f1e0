package io.basaltmq.bench;

/** A workload of ordinary messages at saturation, which any lost or changed message fails. */
interface ThroughputWorkload extends Workload {
  Result run(Rig rig);

  @Override
  default Figures measure(Site site) {
    try (Pipeline pipeline = site.connect(site.connections(), site.inFlightEach())) {
      return run(site.rig(pipeline)).figures();
    }
  }
}
