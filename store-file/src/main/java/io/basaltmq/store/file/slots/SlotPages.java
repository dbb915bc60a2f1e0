package io.basaltmq.store.file.slots;

import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.store.file.view.UnusableIndexException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;
import java.util.List;

/** A table's file, as pages. A page is used again only once no manifest on disk names it. */
final class SlotPages implements AutoCloseable {
  private final Path path;
  private final SlotLayout layout;
  private final FileChannel file;
  private final ByteBuffer writeBuffer;
  private final ByteBuffer readBuffer;
  private final BitSet used = new BitSet();
  private BitSet durable = new BitSet();

  SlotPages(Path path, SlotLayout layout) throws IOException {
    this.path = path;
    this.layout = layout;
    this.file =
        FileChannel.open(
            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    this.writeBuffer = ByteBuffer.allocateDirect(layout.slotBytes());
    this.readBuffer = ByteBuffer.allocateDirect(layout.slotBytes());
  }

  /** Takes note of a slot that the manifest names. */
  void adopt(Slot slot) throws IOException {
    if (file.size() < positionOf(slot.page, slot.entries)) {
      throw new UnusableIndexException(path + " is shorter than its manifest says");
    }
    used.set(slot.page);
    durable.set(slot.page);
  }

  Slot allocate() {
    int page = used.nextClearBit(0);
    while (durable.get(page)) {
      page = used.nextClearBit(durable.nextClearBit(page));
    }
    used.set(page);
    return new Slot(page);
  }

  void free(Slot slot) {
    used.clear(slot.page);
  }

  void append(Slot slot, List<long[]> entries) throws IOException {
    long checksum = slot.checksum;
    ByteBuffer buffer = writeBuffer.clear();
    for (long[] entry : entries) {
      for (long word : entry) {
        buffer.putLong(word);
        checksum = Slot.extend(checksum, word);
      }
    }
    buffer.flip();
    for (long at = positionOf(slot.page, slot.entries); buffer.hasRemaining(); ) {
      at += file.write(buffer, at);
    }
    synchronized (this) {
      slot.checksum = checksum;
      slot.entries += entries.size();
    }
  }

  /** The slot's entries, back to back. For any thread, which never waits for a write. */
  synchronized long[] read(Slot slot) throws IOException {
    ByteBuffer buffer = readBuffer.clear().limit(slot.entries * layout.rowBytes());
    while (buffer.hasRemaining()) {
      if (file.read(buffer, positionOf(slot.page, 0) + buffer.position()) < 0) {
        throw damaged(slot);
      }
    }
    long[] words = new long[slot.entries * layout.rowWords()];
    buffer.flip().asLongBuffer().get(words);
    long checksum = 0;
    for (long word : words) {
      checksum = Slot.extend(checksum, word);
    }
    if (checksum != slot.checksum) {
      throw damaged(slot);
    }
    return words;
  }

  /**
   * A manifest is about to name the pages in use. If writing it fails, either may be on the disk.
   */
  void sync() throws IOException {
    durable.or(used);
    DurableFiles.sync(file, path);
  }

  /** The manifest on disk now names exactly the pages in use. */
  void manifestWritten() throws IOException {
    durable = (BitSet) used.clone();
    file.truncate(positionOf(used.length(), 0));
  }

  private long positionOf(int page, int entry) {
    return (long) page * layout.slotBytes() + (long) entry * layout.rowBytes();
  }

  private IOException damaged(Slot slot) {
    return new IOException(
        "%s is damaged in slot %d. Stop the broker and delete basalt-index, which is then rebuilt."
            .formatted(path, slot.page));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
