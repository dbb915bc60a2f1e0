package io.basaltmq.broker.core.pull;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all long polls may take. The first half goes to whoever asks. The second goes in
 * small shares, so that connections with very many polls leave room for those with few.
 */
public final class HeldPullBudget {
  private static final int CONNECTION_BYTES_MAX = 16 << 20;
  private static final int SHARES = 64;

  private final long bytesMax;
  private final AtomicLong used = new AtomicLong();

  public HeldPullBudget(long bytesMax) {
    this.bytesMax = bytesMax;
  }

  /** Takes the bytes for a connection that holds some already, if it may have more. */
  public boolean tryTake(int bytes, int heldBytes) {
    long free = bytesMax - used.get();
    if (heldBytes >= CONNECTION_BYTES_MAX || (free < bytesMax / 2 && heldBytes >= free / SHARES)) {
      return false;
    }
    used.addAndGet(bytes);
    return true;
  }

  public void giveBack(int bytes) {
    used.addAndGet(-bytes);
  }
}
