package io.basaltmq.bench;

/** The load generator and its instruments, attached to one running broker with an empty topic. */
record Rig(Sender sender, Puller puller, Ledger ledger, Audit audit, Warmup warmup, Meter meter) {

  /** The same, with an audit that also reads the slave at the other end of this pipeline. */
  Rig withSlave(Pipeline toSlave) {
    var admin = new Admin(toSlave);
    Audit both = audit.withSlave(admin, puller.through(toSlave, admin));
    return new Rig(sender, puller, ledger, both, warmup, meter);
  }
}
