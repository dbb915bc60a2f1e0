package io.basaltmq.access.remoting;

import com.google.common.base.Strings;
import io.basaltmq.access.Action;
import io.basaltmq.access.Need;
import io.basaltmq.access.Resource;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.protocol.Command;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a request names, and says what is needed on it. An absent name needs nothing. */
final class Needs {
  private Needs() {}

  /** A retry topic counts as its group. */
  static Stream<Need> topic(@Nullable String name, Action... anyOf) {
    return name != null && name.startsWith(Names.RETRY_PREFIX)
        ? group(name.substring(Names.RETRY_PREFIX.length()), anyOf)
        : on(Resource.Type.TOPIC, name, anyOf);
  }

  static Stream<Need> group(@Nullable String name, Action... anyOf) {
    return on(Resource.Type.GROUP, name, anyOf);
  }

  static Stream<Need> on(Resource.Type type, @Nullable String name, Action... anyOf) {
    return name == null
        ? Stream.empty()
        : Stream.of(new Need(Resource.named(type, name), List.of(anyOf)));
  }

  static Requirement topicIn(String field, Action... anyOf) {
    return Requirement.of(request -> topic(field(request, field), anyOf));
  }

  static Requirement groupIn(String field, Action... anyOf) {
    return Requirement.of(request -> group(request.fields().get(field), anyOf));
  }

  /** The group in this field, and the topic in {@code topic}. */
  static Requirement pairIn(String groupField, Action... anyOf) {
    return groupIn(groupField, anyOf).and(topicIn("topic", anyOf));
  }

  /** Null if it is absent or empty, which tools use to mean the same. */
  static @Nullable String field(Command request, String name) {
    return Strings.emptyToNull(request.fields().get(name));
  }
}
