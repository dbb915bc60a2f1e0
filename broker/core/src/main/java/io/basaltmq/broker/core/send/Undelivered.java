package io.basaltmq.broker.core.send;

import com.google.common.util.concurrent.AtomicLongMap;
import io.basaltmq.broker.core.client.Session;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the replies that their requesters have not acknowledged. They are not charged to the
 * replier's connection, which may have to carry those acknowledgements. For any thread.
 */
final class Undelivered {
  private static final int OVERHEAD_BYTES = 4 << 10;
  private static final long BYTES_MAX = Runtime.getRuntime().maxMemory() / 8;
  private static final long BYTES_PER_REQUESTER_MAX = BYTES_MAX / 4;

  private final AtomicLongMap<Session> byRequester = AtomicLongMap.create();
  private final AtomicLong total = new AtomicLong();

  boolean tryAdd(Session requester, int bytes) {
    if (total.get() >= BYTES_MAX || byRequester.get(requester) >= BYTES_PER_REQUESTER_MAX) {
      return false;
    }
    total.addAndGet(bytes + OVERHEAD_BYTES);
    byRequester.addAndGet(requester, bytes + OVERHEAD_BYTES);
    return true;
  }

  void remove(Session requester, int bytes) {
    total.addAndGet(-bytes - OVERHEAD_BYTES);
    byRequester.addAndGet(requester, -bytes - OVERHEAD_BYTES);
    byRequester.removeIfZero(requester);
  }
}
