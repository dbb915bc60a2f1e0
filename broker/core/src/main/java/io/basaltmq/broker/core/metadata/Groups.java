package io.basaltmq.broker.core.metadata;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.broker.core.Role;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.RequestMode;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The broker's consumer groups. Reading is for any thread; changing blocks. */
public final class Groups {
  /** The groups that RocketMQ's own tools consume as, which no operator creates. */
  private static final List<String> BUILT_IN = List.of("TOOLS_CONSUMER", "SELF_TEST_C_GROUP");

  private static final String SYSTEM_PREFIX = "CID_RMQ_SYS_";

  private record Stored(@JsonUnwrapped GroupConfig config, @JsonUnwrapped GroupRules rules) {}

  private final Map<String, GroupConfig> byName = new ConcurrentHashMap<>();
  private final Map<String, GroupRules> rules = new ConcurrentHashMap<>();
  private final AtomicLong version = new AtomicLong();

  /** Those that were created here on a slave, and so have no marker. Guarded by this. */
  private final Set<String> unlogged = new HashSet<>();

  private final MetadataLog log;
  private final Role role;
  private final Limit groupLimit;
  private final Limit ruleLimit;

  /** The limits bound what is created. What is loaded or followed is never refused. */
  public Groups(MetadataLog log, Role role, Limit groupLimit, Limit ruleLimit) {
    this.log = log;
    this.role = role;
    this.groupLimit = groupLimit;
    this.ruleLimit = ruleLimit;
  }

  /** Call it once, before anything else. */
  public void load(MetadataStore store) throws IOException {
    BUILT_IN.forEach(name -> byName.put(name, GroupConfig.of(name)));
    store.forEachGroup(this::follow);
  }

  /** Refuses the names unless the new ones fit. It takes no lock, so an event loop may ask. */
  void checkRoom(List<String> names) {
    List<String> added = names.stream().filter(name -> find(name) == null).distinct().toList();
    if (!groupLimit.allows(byName.size(), added.size())) {
      throw groupLimit.refusal("the group " + Iterables.getLast(added));
    }
  }

  /** Takes over what is stored for the group: at the start, and for as long as this is a slave. */
  public synchronized void follow(String name, byte @Nullable [] settings) {
    if (settings != null) {
      install(Json.read(settings, GroupConfig.class), Json.read(settings, GroupRules.class));
    } else if (!BUILT_IN.contains(name)) {
      forget(name);
    }
  }

  public @Nullable GroupConfig find(String name) {
    return byName.get(name);
  }

  @CanIgnoreReturnValue
  public GroupConfig require(String name) {
    GroupConfig group = find(name);
    if (group == null) {
      throw missing(name);
    }
    return group;
  }

  public Collection<GroupConfig> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  /** It grows with each change. */
  public long version() {
    return version.get();
  }

  public static boolean isSystem(String name) {
    return BUILT_IN.contains(name) || hasSystemPrefix(name);
  }

  public static boolean hasSystemPrefix(String name) {
    return name.startsWith(SYSTEM_PREFIX);
  }

  public GroupRules rulesOf(String name) {
    return rules.getOrDefault(name, GroupRules.NONE);
  }

  public static void checkIsLegal(String name) {
    Optional<String> problem = Names.groupProblem(name);
    if (problem.isPresent()) {
      throw Refusal.invalid("%s", problem.get());
    }
  }

  static Refusal missing(String name) {
    return new Refusal(
        Cause.NO_SUCH_GROUP,
        "subscription group [%s] does not exist on this broker: %s",
        name,
        Names.groupProblem(name).orElse("create it first"));
  }

  /** Durably creates or changes the groups. */
  public synchronized void put(List<GroupConfig> configs) {
    List<GroupConfig> changed =
        configs.stream().filter(config -> !config.equals(find(config.groupName()))).toList();
    checkRoom(changed.stream().map(GroupConfig::groupName).toList());
    for (int i = 0; i < changed.size(); i++) {
      append(changed.get(i), rulesOf(changed.get(i).groupName()), i == changed.size() - 1);
    }
  }

  public synchronized void setReadable(String name, String topic, boolean readable) {
    setRules(name, rulesOf(name).withReadable(topic, readable));
  }

  public synchronized void setMode(RequestMode mode) {
    setRules(mode.consumerGroup(), rulesOf(mode.consumerGroup()).withMode(mode));
  }

  private void setRules(String name, GroupRules changed) {
    GroupConfig config = require(name);
    long held = rules.values().stream().mapToLong(GroupRules::count).sum();
    if (!ruleLimit.allows(held, changed.count() - rulesOf(name).count())) {
      throw ruleLimit.refusal("another rule of the group " + name);
    }
    append(config, changed, true);
  }

  /** By topic and group. */
  public Map<String, Map<String, RequestMode>> requestModes() {
    Map<String, Map<String, RequestMode>> modes = new TreeMap<>();
    rules.forEach(
        (group, ofGroup) ->
            ofGroup
                .requestModes()
                .forEach(
                    (topic, mode) ->
                        modes.computeIfAbsent(topic, unused -> new TreeMap<>()).put(group, mode)));
    return modes;
  }

  public synchronized void delete(String name) {
    if (BUILT_IN.contains(name)) {
      throw Refusal.invalid("the group %s is built in, and cannot be deleted", name);
    }
    if (find(name) != null) {
      log.append(Marker.Kind.GROUP_DELETED, name, new byte[0], true);
      forget(name);
    }
  }

  /** Appends again the settings of those that still exist. */
  synchronized void restate(List<String> names) {
    log.restate(
        names.stream()
            .flatMap(name -> Stream.ofNullable(find(name)))
            .map(
                config ->
                    new Marker(
                        Marker.Kind.GROUP_PUT,
                        config.groupName(),
                        settingsOf(config, rulesOf(config.groupName()))))
            .toList());
  }

  static byte[] settingsOf(GroupConfig config, GroupRules rules) {
    return Json.write(new Stored(config, rules));
  }

  private void forget(String name) {
    unlogged.remove(name);
    byName.remove(name);
    rules.remove(name);
    version.incrementAndGet();
  }

  /** Gives a marker to each group that was made up on a slave. Call it after the promotion. */
  public synchronized void logOwnCreations() {
    Iterables.partition(unlogged, MetadataLog.MARKERS_PER_BATCH).forEach(this::restate);
    unlogged.clear();
  }

  /** On a slave it is only in memory, until the master has a group of that name. */
  synchronized void createIfAbsent(String name) {
    if (find(name) != null) {
      return;
    }
    checkRoom(List.of(name));
    if (!role.isMaster()) {
      install(GroupConfig.of(name), GroupRules.NONE);
      unlogged.add(name);
    } else {
      append(GroupConfig.of(name), GroupRules.NONE, false);
    }
  }

  private void append(GroupConfig config, GroupRules ofGroup, boolean sync) {
    log.append(Marker.Kind.GROUP_PUT, config.groupName(), settingsOf(config, ofGroup), sync);
    install(config, ofGroup);
  }

  private void install(GroupConfig config, GroupRules ofGroup) {
    unlogged.remove(config.groupName());
    rules.compute(
        config.groupName(), (name, old) -> ofGroup.equals(GroupRules.NONE) ? null : ofGroup);
    byName.put(config.groupName(), config);
    version.incrementAndGet();
  }
}
