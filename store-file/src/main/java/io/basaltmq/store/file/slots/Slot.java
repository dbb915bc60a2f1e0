package io.basaltmq.store.file.slots;

import io.basaltmq.common.message.ByteSink;
import java.nio.ByteBuffer;

/** A page that holds the changes to one range of keys, in the order in which they were made. */
final class Slot {
  final int page;
  int entries;
  int removals;

  /** Of the entries so far, since a page is added to after the manifest has been written. */
  long checksum;

  Slot(int page) {
    this.page = page;
  }

  static long extend(long checksum, long word) {
    return Long.rotateLeft((checksum ^ word) * 0x9E3779B97F4A7C15L, 29) + 1;
  }

  void write(ByteSink out) {
    out.putInt(page);
    out.putInt(entries);
    out.putInt(removals);
    out.putLong(checksum);
  }

  static Slot read(ByteBuffer in) {
    var slot = new Slot(in.getInt());
    slot.entries = in.getInt();
    slot.removals = in.getInt();
    slot.checksum = in.getLong();
    return slot;
  }
}
