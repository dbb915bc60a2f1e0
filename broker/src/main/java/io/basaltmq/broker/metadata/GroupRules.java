package io.basaltmq.broker.metadata;

import java.util.Set;
import java.util.TreeSet;

/**
 * What a group may do in single topics. In a group's marker it shares one JSON object with the
 * {@link GroupConfig}.
 *
 * @param unreadableTopics those that it is forbidden to read
 */
public record GroupRules(Set<String> unreadableTopics) {
  static final GroupRules NONE = new GroupRules(Set.of());

  GroupRules withReadable(String topic, boolean readable) {
    Set<String> changed = new TreeSet<>(unreadableTopics);
    if (readable) {
      changed.remove(topic);
    } else {
      changed.add(topic);
    }
    return new GroupRules(changed);
  }
}
