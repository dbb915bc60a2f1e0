package io.basaltmq.bench;

import java.time.InstantSource;

/** The load generator and its instruments, attached to one running broker. */
record Rig(Sender sender, Puller puller, Ledger states, Audit audit, Warmup warmup, Meter meter) {

  /** It never has the broker store more than {@code capacity} messages. */
  static Rig of(Pipeline pipeline, Ledger states, long capacity, Warmup warmup, Meter meter) {
    var admin = new Admin(pipeline);
    var messages = new Messages();
    var frames = new SendFrames(states.shape(), messages, InstantSource.system());
    var puller = new Puller(pipeline, admin, new RecordCheck(states, messages));
    return new Rig(
        new Sender(pipeline, frames, states, capacity),
        puller,
        states,
        new Audit(admin, puller, states, Site.PATIENCE),
        warmup,
        meter);
  }

  /** The same, with an audit that also reads the slave at the other end of this pipeline. */
  Rig withSlave(Pipeline toSlave) {
    var admin = new Admin(toSlave);
    Audit both = audit.withSlave(admin, puller.through(toSlave, admin));
    return new Rig(sender, puller, states, both, warmup, meter);
  }
}
