package io.basaltmq.broker.metadata;

import com.google.common.collect.Maps;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.admin.Tables;
import io.basaltmq.remoting.protocol.WireJson;
import io.basaltmq.remoting.route.Permission;
import io.basaltmq.remoting.route.TopicConfig;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Puts RocketMQ's topics and groups into our metadata, in the form that our markers have. */
public final class ForeignTables {
  private ForeignTables() {}

  /** Leaves out RocketMQ's internal topics, and those that come from this broker's settings. */
  public static void adopt(Tables tables, List<TopicConfig> builtIns, MetadataStore store)
      throws IOException {
    Set<String> builtIn = builtIns.stream().map(TopicConfig::topicName).collect(Collectors.toSet());
    Map<String, byte[]> topics = new HashMap<>();
    tables
        .topicConfigTable()
        .forEach(
            (name, config) -> {
              if (!builtIn.contains(name)
                  && !name.equals(Names.TEMPLATE_TOPIC)
                  && !BuiltInTopics.isInternal(name)) {
                topics.put(name, WireJson.writeStandard(config));
              }
            });
    Map<String, byte[]> groups = new HashMap<>();
    tables
        .subscriptionGroupTable()
        .forEach(
            (name, fields) ->
                groups.put(
                    name,
                    Groups.settingsOf(
                        GroupConfig.read(WireJson.writeStandard(fields)),
                        rulesOf(tables.forbiddenTable().getOrDefault(name, Map.of())))));
    store.adopt(topics, groups);
  }

  private static GroupRules rulesOf(Map<String, Integer> forbidden) {
    return new GroupRules(
        new TreeSet<>(
            Maps.filterValues(forbidden, taken -> Permission.allows(taken, Permission.READ))
                .keySet()));
  }
}
