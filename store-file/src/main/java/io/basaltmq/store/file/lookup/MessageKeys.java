package io.basaltmq.store.file.lookup;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;

/** The keys by which a message can be found: its unique key, and each word of its KEYS. */
public final class MessageKeys {
  private static final HashFunction HASH = Hashing.murmur3_32_fixed();

  /** Takes one key, as a range of UTF-8 text. */
  @FunctionalInterface
  public interface Visitor {
    void visit(byte[] text, int from, int to);
  }

  private MessageKeys() {}

  public static void forEach(MessageRecord record, Visitor visitor) {
    for (PropertyCursor pair = record.properties(); pair.next(); ) {
      Property property = pair.property();
      if (property == Property.UNIQUE_KEY) {
        visitor.visit(pair.text(), pair.valueAt(), pair.valueEnd());
      } else if (property == Property.KEYS) {
        forEachWord(pair, visitor);
      }
    }
  }

  /** Part of the key index's format. */
  public static int hash(String topic, byte[] text, int from, int to) {
    return HASH.hashBytes(text, from, to - from).asInt() + topic.hashCode();
  }

  private static void forEachWord(PropertyCursor pair, Visitor visitor) {
    int wordAt = pair.valueAt();
    for (int at = wordAt; at <= pair.valueEnd(); at++) {
      if (at == pair.valueEnd() || pair.text()[at] == ' ') {
        if (at > wordAt) {
          visitor.visit(pair.text(), wordAt, at);
        }
        wordAt = at + 1;
      }
    }
  }
}
