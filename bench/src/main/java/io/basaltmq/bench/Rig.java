package io.basaltmq.bench;

/** The load generator and its instruments, attached to one running broker with an empty topic. */
record Rig(Sender sender, Puller puller, Ledger ledger, Audit audit, Warmup warmup, Meter meter) {}
