package io.basaltmq.broker.remoting.send;

import io.basaltmq.broker.core.send.MessageEncoder;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.message.PropertyCursor;
import java.util.ArrayDeque;
import java.util.Deque;

/** What the connections of one event loop share, so that an idle one holds no buffers. */
final class SendWorkspace {
  private static final int SPARES_MAX = 16;
  private static final int SPARE_BYTES_MAX = 512 << 10;

  final MessageEncoder encoder;
  final PropertyCursor cursor = new PropertyCursor();
  private final SendSettings settings;
  private final Activity activity;
  private final Deque<PendingSends> spares = new ArrayDeque<>();

  SendWorkspace(SendSettings settings, Activity activity, MessageEncoder encoder) {
    this.activity = activity;
    this.settings = settings;
    this.encoder = encoder;
  }

  PendingSends takePending() {
    PendingSends spare = spares.poll();
    return spare != null ? spare : new PendingSends(settings, activity, this::giveBack);
  }

  void giveBack(PendingSends empty) {
    if (spares.size() < SPARES_MAX && empty.batch().records().array().length <= SPARE_BYTES_MAX) {
      spares.push(empty);
    }
  }
}
