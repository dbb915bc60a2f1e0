package io.basaltmq.broker.core.pull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.broker.core.metadata.AutoCreation;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The checks that pulls and pops share: who may read what here. For any thread. */
public final class ReadAccess {
  private final Topics topics;
  private final Groups groups;
  private final AutoCreation creation;
  private final PullSettings settings;

  public ReadAccess(Topics topics, Groups groups, AutoCreation creation, PullSettings settings) {
    this.topics = topics;
    this.groups = groups;
    this.creation = creation;
    this.settings = settings;
  }

  public PullSettings settings() {
    return settings;
  }

  public @Nullable GroupConfig findGroup(String name) {
    return groups.find(name);
  }

  /** Throws a refusal at once if the group may not be created. */
  public CompletableFuture<?> createGroup(String name) {
    return creation.group(name);
  }

  /** The topic, or a refusal if it is missing or the group may not read it here. */
  public Topic readable(String topicName, GroupConfig group) {
    Topic topic = topics.require(topicName);
    if (!Permission.allows(settings.brokerPermission().get(), Permission.READ)) {
      throw new Refusal(Cause.FORBIDDEN, "brokerPermission forbids pulling from this broker");
    }
    if (!topic.policy().isReadable()) {
      throw new Refusal(Cause.FORBIDDEN, "the topic %s may not be read", topic.name());
    }
    if (!group.consumeEnable()) {
      throw new Refusal(Cause.FORBIDDEN, "the group %s may not consume", group.groupName());
    }
    if (groups.rulesOf(group.groupName()).unreadableTopics().contains(topic.name())) {
      throw new Refusal(
          Cause.FORBIDDEN,
          "the group %s is forbidden for topic %s",
          group.groupName(),
          topic.name());
    }
    return topic;
  }

  /** Like {@link #readable(String, GroupConfig)}, for a group that must exist. */
  public Topic readable(String topicName, String group) {
    return readable(topics.require(topicName).name(), groups.require(group));
  }

  public static void checkQueueId(Topic topic, int queueId) {
    if (queueId >= topic.config().readQueueNums()) {
      throw Refusal.invalid(
          "queueId %d is illegal: topic %s has %d queues to read",
          queueId, topic.name(), topic.config().readQueueNums());
    }
  }

  @CanIgnoreReturnValue
  public MessageFilter allowed(MessageFilter filter) {
    return filter.checkAllowed(settings.propertyFilters().get());
  }
}
