package io.basaltmq.broker.remoting.send;

import io.basaltmq.broker.core.client.QueueLocks;
import io.basaltmq.broker.core.metadata.AutoCreation;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.transport.Connection;
import org.jspecify.annotations.Nullable;

/** Decides when a message that a consumer gives back has had its last retry. */
public final class DeadLetters {
  private final Topics topics;
  private final Groups groups;
  private final AutoCreation creation;
  private final QueueLocks locks;

  public DeadLetters(Topics topics, Groups groups, AutoCreation creation, QueueLocks locks) {
    this.topics = topics;
    this.groups = groups;
    this.creation = creation;
    this.locks = locks;
  }

  /**
   * Where a send to a retry topic goes: there, or to the group's dead letters. Null if the request
   * has been put off until the group or that topic is created.
   */
  @Nullable Topic targetOf(
      Topic retryTopic, Frame request, SendFields fields, Connection connection) {
    String groupName = retryTopic.name().substring(Names.RETRY_PREFIX.length());
    GroupConfig group = groups.find(groupName);
    if (group == null) {
      connection.retryAfter(creation.group(groupName));
      return null;
    }
    int retriesMax = request.intOr(fields.maxReconsumeTimes(), group.retryMaxTimes());
    // An ordered consumer retries by itself, and sends a message here only when it gives up.
    if (request.intOr(fields.reconsumeTimes(), 0) <= retriesMax && !locks.holdsAny(groupName)) {
      return retryTopic;
    }
    Topic deadLetters = topics.find(group.deadLetterTopic());
    if (deadLetters == null) {
      connection.retryAfter(creation.deadLetterTopic(group));
    }
    return deadLetters;
  }
}
