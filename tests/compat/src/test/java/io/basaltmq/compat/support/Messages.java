package io.basaltmq.compat.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;

/** Messages with text bodies. */
public final class Messages {
  private Messages() {}

  public static Message message(String topic, String body) {
    return new Message(topic, body.getBytes(UTF_8));
  }

  /** The properties may be the system's, for which the old client has no setters. */
  public static Message message(String topic, String body, Map<String, ?> properties) {
    Message message = message(topic, body);
    properties.forEach(
        (name, value) -> MessageAccessor.putProperty(message, name, value.toString()));
    return message;
  }

  public static String body(Message message) {
    return new String(message.getBody(), UTF_8);
  }

  public static List<String> bodies(Collection<? extends Message> messages) {
    return messages.stream().map(Messages::body).toList();
  }

  /** {@code prefix-0}, {@code prefix-1} and so on. */
  public static List<String> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + "-" + i).toList();
  }

  /** The same, each padded to {@code bytes}. */
  public static List<String> numbered(String prefix, int count, int bytes) {
    return numbered(prefix, count).stream().map(text -> padded(text, bytes)).toList();
  }

  public static String padded(String text, int length) {
    return text + ".".repeat(length - text.length());
  }
}
