package io.basaltmq.compat.reliability;

import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.ServerSpec;
import java.util.List;
import java.util.Locale;
import org.apache.rocketmq.common.message.MessageQueue;

/** The stores in the test resources, and the names of what {@link FreezeStoreIT} put into each. */
enum FrozenStore {
  ROCKSDB("defaultRocksDB", true),
  FILES("default", false);

  static final int SEGMENT_BYTES = 32 << 10;

  static final MessageQueue EXPIRED = Rig.queue("expired", 0);
  static final MessageQueue ORDERS = Rig.queue("orders", 2);
  static final MessageQueue DELETED = Rig.queue("deleted", 0);
  static final MessageQueue RECREATED = Rig.queue("recreated", 0);
  static final MessageQueue POPPED = Rig.queue("popped", 0);
  static final MessageQueue DELAYED = Rig.queue("delayed", 0);
  static final MessageQueue TRANSACTED = Rig.queue("transacted", 0);

  static final String PULLERS = "pullers";
  static final String POPPERS = "poppers";
  static final String PRODUCERS = "producers";
  static final Login READER = new Login("reader", "reader-hush");

  /** They reach into a third segment. */
  static final List<String> ORDER_BODIES = Messages.numbered("order", 40, 1_000);

  private final String storeType;
  private final boolean onRocksDb;

  FrozenStore(String storeType, boolean onRocksDb) {
    this.storeType = storeType;
    this.onRocksDb = onRocksDb;
  }

  String resource(int format) {
    return "stores/format-%d-%s.zip".formatted(format, name().toLowerCase(Locale.ROOT));
  }

  ServerSpec broker() {
    return Login.guarded(Specs.broker())
        // Recall handles hold the name.
        .with("brokerName", "frozen")
        .with("storeType", storeType)
        .with("timerRocksDBEnable", onRocksDb)
        .with("transRocksDBEnable", onRocksDb)
        .with("mappedFileSizeCommitLog", SEGMENT_BYTES)
        .with("mappedFileSizeConsumeQueue", 600)
        .with("maxMessageSize", 4 << 10)
        .with("autoCreateTopicEnable", false)
        .with("autoCreateSubscriptionGroup", false)
        .with("cleanFileForciblyEnable", false);
  }
}
