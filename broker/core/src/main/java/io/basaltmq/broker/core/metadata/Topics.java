package io.basaltmq.broker.core.metadata;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.broker.core.Role;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.store.file.pending.Destinations;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.Queues;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import io.basaltmq.store.rocksdb.metadata.StoredTopic;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The broker's topics. Reading is for any thread; changing blocks. */
public final class Topics {
  private final Map<String, Topic> byName = new ConcurrentHashMap<>();
  private final Set<String> builtIn = ConcurrentHashMap.newKeySet();
  private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong version = new AtomicLong();
  private final Queues queues;
  private final MetadataLog log;
  private final AtomicLong queuesHeld = new AtomicLong();
  private final Role role;
  private final Limit topicLimit;
  private final Limit queueLimit;

  /** The limits bound what is created. What is loaded or followed is never refused. */
  public Topics(Queues queues, MetadataLog log, Role role, Limit topicLimit, Limit queueLimit) {
    this.role = role;
    this.topicLimit = topicLimit;
    this.queueLimit = queueLimit;
    this.queues = queues;
    this.log = log;
  }

  /** Call it once, before anything else. */
  public void load(MetadataStore store, List<TopicConfig> builtIns, long logEnd)
      throws IOException {
    Map<String, StoredTopic> stored = new HashMap<>();
    store.forEachTopic(stored::put);
    stored.forEach(
        (name, topic) -> {
          TopicConfig config = Json.read(topic.settings(), TopicConfig.class);
          if (topic.bornAt() < logEnd || !role.isMaster()) {
            install(config, topic.bornAt());
          } else {
            // Damage took its marker, and what the log still holds under the name is older.
            create(config, true);
          }
        });
    setBuiltIns(builtIns);
  }

  /** For a slave that has become the master: creates anew what {@link #load} would have. */
  public synchronized void recreateLost(long logEnd) {
    List.copyOf(all()).stream()
        .filter(topic -> topic.bornAt() > 0 && topic.bornAt() >= logEnd)
        .forEach(topic -> create(topic.config(), true));
  }

  /**
   * Sets the topics that come from the broker's settings. One that is no longer among them stays,
   * with no permission, since a registration cannot take a route away.
   */
  public synchronized void setBuiltIns(List<TopicConfig> builtIns) {
    Map<String, TopicConfig> wanted = new HashMap<>();
    builtIn.forEach(name -> wanted.put(name, require(name).config().withPermission(0)));
    builtIns.forEach(config -> wanted.put(config.topicName(), config));
    wanted.forEach(
        (name, config) -> {
          Topic topic = find(name);
          if (topic == null) {
            builtIn.add(name);
            install(config, 0);
            tellListeners(name);
          } else if (builtIn.contains(name) && !config.equals(topic.config())) {
            configure(topic, config);
            tellListeners(name);
          }
        });
  }

  /** For a slave: takes over what is now stored for the topic. */
  public synchronized void follow(String name, @Nullable StoredTopic stored) {
    Topic topic = find(name);
    if (stored == null) {
      release(byName.remove(name));
    } else {
      TopicConfig config = Json.read(stored.settings(), TopicConfig.class);
      if (topic != null && topic.bornAt() == stored.bornAt() && !topic.queues().isRetired()) {
        configure(topic, config);
      } else {
        install(config, stored.bornAt());
      }
    }
    tellListeners(name);
  }

  /** Appends again the settings of those that still exist. */
  synchronized void restate(List<String> names) {
    log.restate(
        names.stream()
            .flatMap(name -> configOf(name).stream())
            .map(
                config ->
                    new Marker(Marker.Kind.TOPIC_UPDATED, config.topicName(), Json.write(config)))
            .toList());
  }

  /** The listener gets the name of each topic that has been created, changed or deleted. */
  public void onChange(Consumer<String> listener) {
    listeners.add(listener);
  }

  public @Nullable Topic find(String name) {
    return byName.get(name);
  }

  @CanIgnoreReturnValue
  public Topic require(String name) {
    Topic topic = find(name);
    if (topic == null) {
      throw missing(name);
    }
    return topic;
  }

  public static Refusal missing(String name) {
    return new Refusal(
        Cause.NO_SUCH_TOPIC, "topic[%s] does not exist on this broker: create it first", name);
  }

  /** See {@link Destinations#find}. */
  public @Nullable LiveQueue destination(String name, int queueId, long sinceLogOffset) {
    Topic topic = find(name);
    if (topic == null || topic.bornAt() > sinceLogOffset) {
      return null;
    }
    int readable = topic.config().readQueueNums();
    boolean gone = queueId >= topic.queueCount() && readable > 0;
    return topic.queues().queue(gone ? queueId % readable : queueId);
  }

  public Collection<Topic> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  /** It grows with each change. */
  public long version() {
    return version.get();
  }

  /** Whether the topic is the broker's own or holds traces, and is not a user's or a group's. */
  public boolean isSystem(String name) {
    return isOwn(name) || name.startsWith(BuiltInTopics.SYSTEM_PREFIX);
  }

  private boolean isOwn(String name) {
    return builtIn.contains(name)
        || name.equals(Names.TEMPLATE_TOPIC)
        || BuiltInTopics.isInternal(name);
  }

  public Set<String> systemNames() {
    return Sets.union(builtIn, BuiltInTopics.INTERNAL);
  }

  public static void checkIsLegal(String name) {
    Optional<String> problem = Names.topicProblem(name);
    if (problem.isPresent()) {
      throw Refusal.invalid("%s", problem.get());
    }
  }

  /** Refuses a name that is illegal, or is not a user's to create, change or delete. */
  public void checkIsUsers(String name) {
    checkIsLegal(name);
    if (isOwn(name)) {
      throw Refusal.invalid("the topic name %s is reserved for a system topic", name);
    }
  }

  /**
   * Durably creates or changes the topics. The function gets each one's present settings, if it
   * exists.
   */
  public synchronized void put(
      Collection<String> names, BiFunction<String, Optional<TopicConfig>, TopicConfig> change) {
    // All of them first, so that a refusal changes none.
    List<TopicConfig> changed =
        names.stream()
            .map(name -> change.apply(name, configOf(name)))
            .filter(config -> !configOf(config.topicName()).equals(Optional.of(config)))
            .toList();
    checkRoom(changed, false);
    for (int i = 0; i < changed.size(); i++) {
      put(changed.get(i), i == changed.size() - 1);
    }
  }

  private Optional<TopicConfig> configOf(String name) {
    return Optional.ofNullable(find(name)).map(Topic::config);
  }

  private void put(TopicConfig config, boolean sync) {
    Topic topic = find(config.topicName());
    if (topic == null) {
      create(config, sync);
    } else {
      log.append(Marker.Kind.TOPIC_UPDATED, topic.name(), Json.write(config), sync);
      configure(topic, config);
      tellListeners(topic.name());
    }
  }

  /**
   * A group's own topic, or a refusal if it may not be written. One that is absent is created with
   * these settings, as durably as the messages that follow it in the log.
   */
  public Topic requireWritable(TopicConfig ifAbsent) {
    if (find(ifAbsent.topicName()) == null) {
      createIfAbsent(ifAbsent, true);
    }
    Topic topic = require(ifAbsent.topicName());
    if (!topic.policy().isWritable()) {
      throw new Refusal(Cause.FORBIDDEN, "the topic %s may not be written", topic.name());
    }
    return topic;
  }

  /**
   * {@code forGroup} lets it use the reserve, so that a full broker still retries and gives up
   * messages.
   */
  synchronized void createIfAbsent(TopicConfig config, boolean forGroup) {
    if (find(config.topicName()) == null) {
      checkRoom(List.of(config), forGroup);
      create(config, false);
    }
  }

  /** Refuses changes that would pass a limit. It takes no lock, so an event loop may ask. */
  void checkRoom(List<TopicConfig> changes, boolean forGroup) {
    long newTopics = 0;
    long newQueues = 0;
    for (TopicConfig config : changes) {
      Topic topic = find(config.topicName());
      newTopics += topic == null ? 1 : 0;
      newQueues +=
          Math.max(0, Topic.queueCountOf(config) - (topic == null ? 0 : topic.queuesHeld()));
      checkRoom(topicLimit, byName.size(), newTopics, forGroup, config);
      checkRoom(queueLimit, queuesHeld.get(), newQueues, forGroup, config);
    }
  }

  private static void checkRoom(
      Limit limit, long held, long growth, boolean forGroup, TopicConfig config) {
    if (!(forGroup ? limit.allowsWithReserve(held, growth) : limit.allows(held, growth))) {
      throw limit.refusal("the topic " + config.topicName());
    }
  }

  public synchronized void delete(String name) {
    if (find(name) != null) {
      log.append(Marker.Kind.TOPIC_DELETED, name, new byte[0], true);
      release(byName.remove(name));
      tellListeners(name);
    }
  }

  private void create(TopicConfig config, boolean sync) {
    byte[] settings = Json.write(config);
    install(config, log.append(Marker.Kind.TOPIC_CREATED, config.topicName(), settings, sync));
    tellListeners(config.topicName());
  }

  private void install(TopicConfig config, long bornAt) {
    var topic = new Topic(config, bornAt, queues.of(config.topicName()));
    queuesHeld.addAndGet(topic.queuesHeld());
    release(byName.put(config.topicName(), topic));
  }

  private void configure(Topic topic, TopicConfig config) {
    int before = topic.queuesHeld();
    topic.setConfig(config);
    queuesHeld.addAndGet(topic.queuesHeld() - before);
  }

  private void release(@Nullable Topic gone) {
    if (gone != null) {
      queuesHeld.addAndGet(-gone.queuesHeld());
    }
  }

  private void tellListeners(String name) {
    version.incrementAndGet();
    listeners.forEach(listener -> listener.accept(name));
  }
}
