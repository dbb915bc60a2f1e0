package io.basaltmq.broker.core.pull;

import io.basaltmq.broker.core.client.ConsumerSession;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.client.Session;
import io.basaltmq.broker.core.client.Subscription;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Pulls: their checks, filters and commits. For any thread, and it blocks none. */
public final class Puller {
  /**
   * What a consumer asks for.
   *
   * @param consumed the offset to commit, or negative for none
   * @param holdMillis how long it may wait for a message, if at all
   * @param expression with its {@code filterType}, or null to use the group's subscription, which
   *     must be at least as new as {@code subscriptionVersion}
   */
  public record Request(
      String group,
      String topic,
      int queueId,
      long offset,
      int countMax,
      int bytesMax,
      long consumed,
      OptionalLong holdMillis,
      String filterType,
      @Nullable String expression,
      long subscriptionVersion) {}

  /** Where a pull's outcome goes, on its session's thread. */
  public interface Reply {
    /** False if the client reads no reply, so that the pull only commits. */
    boolean isWanted();

    /**
     * Sends the batch, which is valid only during the call. False, with nothing sent, if {@link
     * PullBatch#copyTo} was.
     */
    boolean send(Pull pull, PullBatch batch, boolean polled);

    void refuse(RuntimeException failure);
  }

  private final ReadAccess access;
  private final PullSettings settings;
  private final Consumers consumers;
  private final ConsumerOffsets offsets;
  private final QueueReader reader;
  private final HeldPullBudget budget;
  private final Activity activity;

  public Puller(
      ReadAccess access,
      Consumers consumers,
      ConsumerOffsets offsets,
      QueueReader reader,
      HeldPullBudget budget,
      Activity activity) {
    this.access = access;
    this.settings = access.settings();
    this.consumers = consumers;
    this.offsets = offsets;
    this.reader = reader;
    this.budget = budget;
    this.activity = activity;
  }

  /** Call it once for a session, and pass the result with each of its pulls. */
  public SessionPulls open(ConsumerSession session) {
    return new SessionPulls(session, reader, settings, budget, activity);
  }

  /**
   * Serves a pull, on its session's thread, or throws a refusal.
   *
   * @return null, or the creation of the group, after which the pull must be made again
   */
  public @Nullable CompletableFuture<?> pull(SessionPulls pulls, Request request, Reply reply) {
    if (settings.leftToMaster().getAsBoolean()) {
      throw new Refusal(
          Cause.BUSY, "this broker is a slave: pull from its master, or set slaveReadEnable=true");
    }
    GroupConfig group = access.findGroup(request.group);
    if (group == null) {
      return access.createGroup(request.group);
    }
    Session session = pulls.session;
    Pull pull = check(request, group, session);
    pull.progress().notePuller(request.queueId, session.peer());
    if (consumers.broadcasts(request.group, session)) {
      pull.progress().noteBroadcastPull(request.queueId, session, request.offset);
    }
    if (request.consumed >= 0) {
      pull.progress().commit(request.queueId, request.consumed);
    }
    if (reply.isWanted()) {
      OptionalLong asked = request.holdMillis;
      pulls.serve(
          pull, asked.isEmpty() ? 0 : settings.holdMillis().applyAsLong(asked.getAsLong()), reply);
    }
    return null;
  }

  private Pull check(Request request, GroupConfig group, Session session) {
    Topic topic = access.readable(request.topic, group);
    ReadAccess.checkQueueId(topic, request.queueId);
    if (request.countMax < 1) {
      throw Refusal.invalid("cannot pull %d messages", request.countMax);
    }
    Progress progress = offsets.of(topic, request.group);
    return new Pull(
        topic,
        group,
        progress,
        topic.queue(request.queueId),
        request.offset,
        new QueueReader.Wanted(
            progress,
            access.allowed(filterOf(request, group, session)),
            Math.min(request.countMax, settings.countMax().get()),
            Math.min(Math.max(request.bytesMax, 0), settings.bytesMax().get())));
  }

  private MessageFilter filterOf(Request request, GroupConfig group, Session session) {
    if (request.expression != null) {
      return MessageFilter.parse(request.filterType, request.expression);
    }
    Member member = consumers.subscriber(request.group, request.topic, session);
    if (member == null) {
      throw new Refusal(
          Cause.NOT_SUBSCRIBED,
          "no heartbeat of group %s has subscribed to %s",
          request.group,
          request.topic);
    }
    if (member.broadcasting() && !group.consumeBroadcastEnable()) {
      throw new Refusal(
          Cause.FORBIDDEN, "the group %s may not consume by broadcast", request.group);
    }
    Subscription subscription = Objects.requireNonNull(member.subscriptions().get(request.topic));
    if (subscription.version() < request.subscriptionVersion) {
      consumers.askForSubscriptions(request.group, session);
      throw new Refusal(
          Cause.STALE_SUBSCRIPTION,
          "the subscription of group %s is newer than its last heartbeat",
          request.group);
    }
    return subscription.filter();
  }
}
