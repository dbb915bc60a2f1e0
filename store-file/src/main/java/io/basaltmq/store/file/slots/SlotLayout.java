package io.basaltmq.store.file.slots;

/**
 * The shape of a table. A row is int64 words, and begins with its key, whose first word is not
 * negative.
 *
 * @param name that of the table's file
 */
public record SlotLayout(String name, int keyWords, int rowWords, int rowsPerSlot) {
  int slotBytes() {
    return rowsPerSlot * rowBytes();
  }

  int rowBytes() {
    return rowWords * Long.BYTES;
  }
}
