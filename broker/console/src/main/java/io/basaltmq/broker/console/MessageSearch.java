package io.basaltmq.broker.console;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.lookup.KeyLookup;
import io.basaltmq.store.file.lookup.KeyQuery;
import io.basaltmq.store.file.lookup.OffsetLookup;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Finds messages by offset id, unique id or key. */
public final class MessageSearch {
  /** Newest first. */
  record Found(List<ShownMessage> messages) {}

  private static final int COUNT_MAX = 16;
  private static final int READ_BYTES_MAX = 8 << 20;

  private final Topics topics;
  private final OffsetLookup offsets;
  private final Optional<KeyLookup> keys;

  public MessageSearch(Topics topics, OffsetLookup offsets, Optional<KeyLookup> keys) {
    this.topics = topics;
    this.offsets = offsets;
    this.keys = keys;
  }

  Found find(Target target) throws IOException {
    Optional<String> id = target.text("id");
    Optional<String> key = target.text("key");
    Optional<String> topic = target.text("topic");
    if (id.isPresent() == key.isPresent()) {
      throw Refusal.invalid("give either an id or a key");
    }
    if (key.isPresent()) {
      return new Found(
          byKey(topic.orElseThrow(() -> Refusal.invalid("a key needs its topic")), key.get()));
    }
    // The two kinds of id can look alike, so it is an offset id only if that message has it.
    Optional<ShownMessage> stored = byOffsetId(id.get());
    if (stored.isPresent() || topic.isEmpty()) {
      return new Found(stored.stream().toList());
    }
    return new Found(
        byKey(topic.get(), id.get()).stream()
            .filter(
                found -> id.get().equals(found.properties().get(Property.UNIQUE_KEY.wireName())))
            .toList());
  }

  private Optional<ShownMessage> byOffsetId(String id) {
    OptionalLong logOffset = Host.logOffsetIn(id);
    return logOffset.isEmpty()
        ? Optional.empty()
        : offsets
            .messageAt(logOffset.getAsLong())
            .map(bytes -> ShownMessage.of(new MessageRecord().at(ByteBuffer.wrap(bytes), 0)))
            .filter(message -> Ascii.equalsIgnoreCase(message.offsetId(), id));
  }

  private List<ShownMessage> byKey(String topicName, String key) throws IOException {
    KeyLookup lookup =
        keys.orElseThrow(
            () -> Refusal.invalid("keys are not indexed: messageIndexEnable is false"));
    Topic topic = topics.find(topicName);
    if (topic == null) {
      throw new Refusal(Cause.NO_SUCH_TOPIC, "there is no topic %s", topicName);
    }
    ByteBuffer records =
        ByteBuffer.wrap(
            lookup.find(
                new KeyQuery(
                    topic.name(),
                    topic.bornAt(),
                    key,
                    0,
                    Long.MAX_VALUE,
                    COUNT_MAX,
                    READ_BYTES_MAX)));
    List<ShownMessage> oldestFirst = new ArrayList<>();
    var record = new MessageRecord();
    for (int at = 0; at < records.limit(); at += record.size()) {
      oldestFirst.add(ShownMessage.of(record.at(records, at)));
    }
    return Lists.reverse(oldestFirst);
  }
}
