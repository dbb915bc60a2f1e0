package io.basaltmq.broker.core.metadata;

import io.basaltmq.common.topic.RequestMode;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a group may do in single topics. In a group's marker it shares one JSON object with the
 * {@link GroupConfig}.
 *
 * @param unreadableTopics those that it is forbidden to read
 * @param requestModes by topic, where one has been set
 */
public record GroupRules(Set<String> unreadableTopics, Map<String, RequestMode> requestModes) {
  static final GroupRules NONE = new GroupRules(Set.of(), Map.of());

  int count() {
    return unreadableTopics.size() + requestModes.size();
  }

  GroupRules withReadable(String topic, boolean readable) {
    Set<String> changed = new TreeSet<>(unreadableTopics);
    if (readable) {
      changed.remove(topic);
    } else {
      changed.add(topic);
    }
    return new GroupRules(changed, requestModes);
  }

  GroupRules withMode(RequestMode mode) {
    Map<String, RequestMode> changed = new TreeMap<>(requestModes);
    changed.put(mode.topic(), mode);
    return new GroupRules(unreadableTopics, changed);
  }
}
