package io.basaltmq.timer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** What a producer gets for a timer, and gives back to recall it. */
public record RecallHandle(String topic, String brokerName, long dueAt, String uniqueKey) {
  private static final String VERSION = "v1";

  /** RocketMQ's form: URL-safe base64 of five words, of which the time is one past the due time. */
  public byte[] encode() {
    String words = VERSION + ' ' + topic + ' ' + brokerName + ' ' + (dueAt + 1) + ' ' + uniqueKey;
    return Base64.getUrlEncoder().encode(words.getBytes(UTF_8));
  }

  public static Optional<RecallHandle> decode(String text) {
    List<String> words;
    try {
      words =
          Splitter.on(' ')
              .limit(5)
              .splitToList(new String(Base64.getUrlDecoder().decode(text), UTF_8));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
    Long time =
        words.size() == 5 && words.get(0).equals(VERSION) ? Longs.tryParse(words.get(3)) : null;
    return time == null || time < 1
        ? Optional.empty()
        : Optional.of(new RecallHandle(words.get(1), words.get(2), time - 1, words.get(4)));
  }

  int hash() {
    byte[] key = uniqueKey.getBytes(UTF_8);
    return Timer.hashOfHandle(topic, key, 0, key.length);
  }
}
