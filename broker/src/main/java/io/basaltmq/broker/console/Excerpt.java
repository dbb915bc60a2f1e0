package io.basaltmq.broker.console;

import com.google.common.base.Ascii;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import org.jspecify.annotations.Nullable;

/** Keeps a listing's rows short. */
final class Excerpt {
  private static final int CHARS_MAX = 200;

  private Excerpt() {}

  /** Empty if the record has been carried and deleted since it was listed. */
  static String of(@Nullable MessageRecord record, Property property) {
    return record == null ? "" : Ascii.truncate(record.property(property), CHARS_MAX, "...");
  }
}
