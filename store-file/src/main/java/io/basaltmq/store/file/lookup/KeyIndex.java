package io.basaltmq.store.file.lookup;

import io.basaltmq.store.file.view.View;
import java.io.IOException;
import java.util.function.LongPredicate;

/** The view that maps hashes of keys to records. It may offer records that do not match. */
public interface KeyIndex extends View {
  /**
   * Offers, newest first, the log offset of every record that has the hash and was stored within
   * the times, until the visitor returns false. For any thread.
   */
  void find(int hash, long fromMillis, long toMillis, LongPredicate visitor) throws IOException;
}
