package io.basaltmq.broker.core.metadata;

import io.basaltmq.common.message.Names;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates the topics and groups that a request needs, off the event loop. */
public final class AutoCreation {

  private final Topics topics;
  private final Groups groups;
  private final Supplier<Boolean> createsGroups;
  private final Executor executor;

  public AutoCreation(
      Topics topics, Groups groups, Supplier<Boolean> createsGroups, Executor executor) {
    this.topics = topics;
    this.groups = groups;
    this.createsGroups = createsGroups;
    this.executor = executor;
  }

  public boolean mayCreateGroup(String name) {
    return (createsGroups.get() || Groups.hasSystemPrefix(name))
        && Names.groupProblem(name).isEmpty();
  }

  /** Throws a refusal at once if the group may not be created. */
  public CompletableFuture<?> group(String name) {
    if (!mayCreateGroup(name)) {
      throw Groups.missing(name);
    }
    groups.checkRoom(List.of(name));
    return CompletableFuture.runAsync(() -> groups.createIfAbsent(name), executor);
  }

  /** The group, which is created first if need be. It blocks. */
  public GroupConfig awaitGroup(String name) {
    if (groups.find(name) == null) {
      group(name).join();
    }
    return groups.require(name);
  }

  public CompletableFuture<?> retryTopic(GroupConfig group, boolean unitMode) {
    return topic(group.newRetryTopic(unitMode), true);
  }

  public CompletableFuture<?> deadLetterTopic(GroupConfig group) {
    return topic(group.newDeadLetterTopic(), true);
  }

  /**
   * Creates the topic of a send, after the template that the sender names. Throws a refusal at once
   * if that may not be done.
   */
  public CompletableFuture<?> topicOfSend(
      String name, String templateName, int queuesWanted, boolean unitMode) {
    Topic template = topics.find(templateName);
    // The standard template is one exactly while autoCreateTopicEnable is on.
    boolean inherits = isTemplate(template) && isTemplate(topics.find(Names.TEMPLATE_TOPIC));
    boolean forRetries = TopicPolicy.Kind.of(name) == TopicPolicy.Kind.RETRIES;
    TopicConfig config;
    if (template != null && inherits) {
      if (queuesWanted < 1) {
        throw Refusal.invalid("cannot create topic %s with %d queues", name, queuesWanted);
      }
      config =
          TopicConfig.of(
              name,
              Math.min(queuesWanted, template.config().writeQueueNums()),
              template.config().perm() & ~Permission.INHERIT);
    } else if (forRetries) {
      config = TopicConfig.of(name, 1, Permission.READ_WRITE);
    } else {
      throw Topics.missing(name);
    }
    topics.checkIsUsers(name);
    int unitFlag = forRetries ? TopicConfig.UNIT_SUBSCRIBED : TopicConfig.UNIT;
    boolean forGroup =
        forRetries && groups.find(name.substring(Names.RETRY_PREFIX.length())) != null;
    return topic(config.withSysFlag(unitMode ? unitFlag : 0), forGroup);
  }

  private static boolean isTemplate(@Nullable Topic topic) {
    return topic != null && topic.policy().isTemplate();
  }

  private CompletableFuture<?> topic(TopicConfig config, boolean forGroup) {
    topics.checkRoom(List.of(config), forGroup);
    return CompletableFuture.runAsync(() -> topics.createIfAbsent(config, forGroup), executor);
  }
}
