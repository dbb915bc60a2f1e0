package io.basaltmq.remoting.transport;

import java.util.function.Supplier;

/**
 * Closes a connection whose peer has stalled while it holds memory that others lack. Every wait for
 * a budget ends because of this. It ticks only while the connection holds some.
 */
final class StallWatch {
  /** What a connection holds of the budgets, and whether only its peer can free that. */
  enum Holding {
    NOTHING,
    FOR_US,
    FOR_PEER,
    SCARCE_FOR_PEER
  }

  /** Ticks are counted, not time, so that a pause of ours is not blamed on the peer. */
  private static final int TICK_MILLIS = 250;

  /** Leaves a waiting send most of the 3 s that clients give it. */
  private static final int STALLED_TICKS = 5;

  /** A trickle is no progress. */
  private static final int PROGRESS_BYTES = 16 << 10;

  private final Connection connection;
  private final Supplier<Holding> holding;
  private boolean ticking;
  private int stalledTicks;
  private int bytesRead;

  StallWatch(Connection connection, Supplier<Holding> holding) {
    this.connection = connection;
    this.holding = holding;
  }

  void start() {
    if (!ticking && connection.isOpen()) {
      ticking = true;
      var unused = connection.schedule(this::tick, TICK_MILLIS);
    }
  }

  void read(int bytes) {
    bytesRead += bytes;
    if (bytesRead >= PROGRESS_BYTES) {
      progressed();
    }
  }

  void progressed() {
    stalledTicks = 0;
    bytesRead = 0;
  }

  private void tick() {
    ticking = false;
    Holding now = holding.get();
    if (now == Holding.NOTHING || now == Holding.FOR_US) {
      progressed();
    } else if (++stalledTicks >= STALLED_TICKS && now == Holding.SCARCE_FOR_PEER) {
      Failures.logStalled(connection);
      connection.close();
    }
    if (now != Holding.NOTHING) {
      start();
    }
  }
}
