package io.basaltmq.remoting.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.concurrent.Executor;

/**
 * The bytes that one connection has read and not yet served, counted in the budget. A large frame
 * gets all of its room at once, so no two can each hold a part and wait for the rest.
 */
final class InboundBuffer {
  private static final int KEPT_BYTES_MAX = 4 * ReadSizes.BYTES_MAX;

  private final ByteBufAllocator allocator;
  private final Budget budget;
  private final Executor loop;
  private final Runnable resume;
  private ByteBuf bytes = Unpooled.EMPTY_BUFFER;
  private int counted;
  private boolean waiting;
  private boolean firstFrameHasRoom;

  /** {@code resume} runs on the loop when a wait for room is over. */
  InboundBuffer(ByteBufAllocator allocator, Budget budget, Executor loop, Runnable resume) {
    this.allocator = allocator;
    this.budget = budget;
    this.loop = loop;
    this.resume = resume;
  }

  ByteBuf bytes() {
    return bytes;
  }

  boolean isWaiting() {
    return waiting;
  }

  boolean holdsBudget() {
    return counted > 0;
  }

  void add(ByteBuf read) {
    bytes = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(allocator, bytes, read);
  }

  void skipFrame(int size) {
    bytes.skipBytes(size);
    firstFrameHasRoom = false;
  }

  void discard() {
    skipFrame(bytes.readableBytes());
  }

  /** Makes room for the unfinished first frame, or begins to wait for it. */
  void expect(int size) {
    if (size <= Budget.SMALL_BYTES || firstFrameHasRoom || waiting) {
      return;
    }
    if (budget.isSpent()) {
      waiting = true;
      budget.take(size, () -> loop.execute(() -> granted(size)));
    } else {
      makeRoom(size);
    }
  }

  private void granted(int size) {
    waiting = false;
    counted += size;
    if (bytes.isReadable()) {
      makeRoom(size);
    }
    resume.run();
  }

  private void makeRoom(int size) {
    firstFrameHasRoom = true;
    if (bytes.capacity() - bytes.readerIndex() < size) {
      // The read that ends the frame may bring more.
      moveTo(size + ReadSizes.BYTES_MAX);
    }
  }

  /** Frees what is no longer needed, and counts the rest. */
  void settle() {
    if (!bytes.isReadable()) {
      bytes.release();
      bytes = Unpooled.EMPTY_BUFFER;
    } else if (!firstFrameHasRoom && isOversized()) {
      moveTo(bytes.readableBytes());
    } else {
      bytes.discardSomeReadBytes();
    }
    // Were waiters counted, they alone could keep the budget spent for ever.
    int change = (waiting ? 0 : bytes.capacity()) - counted;
    if (change != 0) {
      counted += change;
      budget.add(change);
    }
  }

  private boolean isOversized() {
    return bytes.readableBytes() < bytes.capacity() / 2
        && (bytes.capacity() > KEPT_BYTES_MAX || budget.isSpent());
  }

  private void moveTo(int capacity) {
    ByteBuf old = bytes;
    bytes = allocator.ioBuffer(capacity).writeBytes(old);
    old.release();
  }
}
