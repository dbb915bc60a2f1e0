package io.basaltmq.broker.metadata;

import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.protocol.Refusal;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.protocol.WireJson;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The broker's consumer groups. Reading is for any thread; changing blocks. */
public final class Groups {
  /** The groups that RocketMQ's own tools consume as, which no operator creates. */
  private static final List<String> BUILT_IN = List.of("TOOLS_CONSUMER", "SELF_TEST_C_GROUP");

  private final Map<String, GroupConfig> byName = new ConcurrentHashMap<>();
  private final MetadataLog log;

  public Groups(MetadataLog log) {
    this.log = log;
  }

  /** Call it once, before anything else. */
  public void load(MetadataStore store) throws IOException {
    BUILT_IN.forEach(name -> byName.put(name, GroupConfig.of(name)));
    store.forEachGroup(
        (name, settings) -> byName.put(name, WireJson.read(settings, GroupConfig.class)));
  }

  public @Nullable GroupConfig find(String name) {
    return byName.get(name);
  }

  public static Refusal missing(String name) {
    return new Refusal(
        ResponseCode.GROUP_NOT_EXIST,
        "subscription group [%s] does not exist on this broker: %s",
        name,
        Names.groupProblem(name).orElse("create it first"));
  }

  public synchronized void put(GroupConfig config) {
    if (!config.equals(find(config.groupName()))) {
      append(config, true);
    }
  }

  synchronized void createIfAbsent(String name) {
    if (find(name) == null) {
      append(GroupConfig.of(name), false);
    }
  }

  private void append(GroupConfig config, boolean sync) {
    log.append(Marker.Kind.GROUP_PUT, config.groupName(), WireJson.writeStandard(config), sync);
    byName.put(config.groupName(), config);
  }
}
