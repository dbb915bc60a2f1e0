package io.basaltmq.broker.remoting.pull;

import static java.util.Objects.requireNonNull;

import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.client.Session;
import io.basaltmq.broker.core.client.Subscription;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.broker.core.metadata.AutoCreation;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.pull.HeldPullBudget;
import io.basaltmq.broker.core.pull.PullSettings;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.broker.remoting.client.RemotingSessions;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.FrameHandler;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.log.CommitLog;
import java.util.concurrent.CompletableFuture;

/** Serves one connection's pulls. */
public final class PullHandler implements FrameHandler {
  /** What pulls read and change. */
  public record Sources(
      CommitLog log,
      Topics topics,
      Groups groups,
      AutoCreation creation,
      Consumers consumers,
      ConsumerOffsets offsets,
      Activity activity,
      ReadAhead readAhead) {}

  private static final FieldName GROUP = new FieldName("consumerGroup");
  private static final FieldName TOPIC = new FieldName("topic");
  private static final FieldName QUEUE_ID = new FieldName("queueId");
  private static final FieldName QUEUE_OFFSET = new FieldName("queueOffset");
  private static final FieldName COUNT_MAX = new FieldName("maxMsgNums");
  private static final FieldName BYTES_MAX = new FieldName("maxMsgBytes");
  private static final FieldName FLAGS = new FieldName("sysFlag");
  private static final FieldName COMMIT_OFFSET = new FieldName("commitOffset");
  private static final FieldName HOLD_MILLIS = new FieldName("suspendTimeoutMillis");
  private static final FieldName EXPRESSION = new FieldName("subscription");
  private static final FieldName EXPRESSION_TYPE = new FieldName("expressionType");
  private static final FieldName SUBSCRIPTION_VERSION = new FieldName("subVersion");

  private static final int COMMITS = 1;
  private static final int MAY_WAIT = 2;
  private static final int CARRIES_SUBSCRIPTION = 4;
  private static final int CLASS_FILTER = 8;

  private static final int REPLY_BYTES_MAX = Frame.BYTES_MAX - (64 << 10);

  private final Session session;
  private final Sources sources;
  private final PullSettings settings;
  private final PullReader reader;
  private final HeldPulls held;

  private PullHandler(
      Connection connection,
      Session session,
      Sources sources,
      PullSettings settings,
      HeldPullBudget budget) {
    this.session = session;
    this.sources = sources;
    this.settings = settings;
    this.reader = new PullReader(sources.log, sources.activity, settings);
    this.held = new HeldPulls(connection, reader, sources.readAhead, budget);
  }

  public static void addTo(
      Routes routes,
      RemotingSessions sessions,
      Sources sources,
      PullSettings settings,
      HeldPullBudget budget) {
    routes.inPlace(
        connection ->
            new PullHandler(connection, sessions.of(connection), sources, settings, budget),
        RequestCode.PULL,
        RequestCode.LITE_PULL);
  }

  @Override
  public void handle(Frame request, Connection connection) {
    if (settings.leftToMaster().getAsBoolean()) {
      throw new Refusal(
          Cause.BUSY, "this broker is a slave: pull from its master, or set slaveReadEnable=true");
    }
    String groupName = request.string(GROUP);
    GroupConfig group = sources.groups.find(groupName);
    if (group == null) {
      connection.retryAfter(sources.creation.group(groupName));
      return;
    }
    int flags = request.intValue(FLAGS);
    Pull pull = check(request, flags, group);
    long holdMillis =
        (flags & MAY_WAIT) == 0
            ? 0
            : settings.holdMillis().applyAsLong(request.longValue(HOLD_MILLIS));
    pull.progress().notePuller(pull.queue().id(), session.peer());
    if (sources.consumers.broadcasts(groupName, session)) {
      pull.progress().noteBroadcastPull(pull.queue().id(), session, pull.offset());
    }
    // A client that knows no offset sends -1, and needs the pull's reply to learn one.
    long consumed = (flags & COMMITS) == 0 ? -1 : request.longValue(COMMIT_OFFSET);
    if (consumed >= 0) {
      pull.progress().commit(pull.queue().id(), consumed);
    }
    CompletableFuture<?> inMemory = sources.readAhead.prepare(pull.readFrom(pull.offset()));
    if (inMemory != null) {
      held.serveAfter(inMemory, pull, holdMillis);
    } else if (reader.select(pull, pull.offset()).code == ResponseCode.PULL_NOT_FOUND
        && holdMillis > 0) {
      held.hold(pull, holdMillis);
    } else if (connection.hasRoomFor(reader.pickedBytes())) {
      reader.reply(pull, connection, false);
    } else {
      // It waits aside for memory, so that the connection's other requests go on.
      held.hold(pull, 0);
    }
  }

  private Pull check(Frame request, int flags, GroupConfig group) {
    Topic topic = sources.topics.require(request.string(TOPIC));
    checkPermission(sources, settings, topic, group);
    int queueId = request.intValue(QUEUE_ID);
    if (queueId >= topic.config().readQueueNums()) {
      throw Refusal.invalid(
          "queueId %d is illegal: topic %s has %d queues to read",
          queueId, topic.name(), topic.config().readQueueNums());
    }
    long offset = request.longValue(QUEUE_OFFSET);
    int countMax = request.intValue(COUNT_MAX);
    if (countMax < 1) {
      throw Refusal.invalid("cannot pull %d messages", countMax);
    }
    int bytesMax = Math.min(request.intOr(BYTES_MAX, Integer.MAX_VALUE), REPLY_BYTES_MAX);
    return new Pull(
        Caller.of(request),
        topic,
        group,
        sources.offsets.of(topic, group.groupName()),
        topic.queue(queueId),
        offset,
        filterOf(request, flags, topic, group).checkAllowed(settings.propertyFilters().get()),
        Math.min(countMax, settings.countMax().get()),
        Math.min(Math.max(bytesMax, 0), settings.bytesMax().get()));
  }

  /** Refuses a group that may not read the topic here. */
  public static void checkPermission(
      Sources sources, PullSettings settings, Topic topic, GroupConfig group) {
    if (!Permission.allows(settings.brokerPermission().get(), Permission.READ)) {
      throw new Refusal(Cause.FORBIDDEN, "brokerPermission forbids pulling from this broker");
    }
    if (!Permission.allows(topic.config().perm(), Permission.READ)) {
      throw new Refusal(Cause.FORBIDDEN, "the topic %s may not be read", topic.name());
    }
    if (!group.consumeEnable()) {
      throw new Refusal(Cause.FORBIDDEN, "the group %s may not consume", group.groupName());
    }
    if (sources.groups.rulesOf(group.groupName()).unreadableTopics().contains(topic.name())) {
      throw new Refusal(
          Cause.FORBIDDEN,
          "the group %s is forbidden for topic %s",
          group.groupName(),
          topic.name());
    }
  }

  private MessageFilter filterOf(Frame request, int flags, Topic topic, GroupConfig group) {
    if ((flags & CLASS_FILTER) != 0) {
      throw Refusal.unsupported("class filters");
    }
    if ((flags & CARRIES_SUBSCRIPTION) != 0) {
      return MessageFilter.parse(
          request.stringOr(EXPRESSION_TYPE, ""), request.stringOr(EXPRESSION, ""));
    }
    Member member = sources.consumers.subscriber(group.groupName(), topic.name(), session);
    if (member == null) {
      throw new Refusal(
          Cause.NOT_SUBSCRIBED,
          "no heartbeat of group %s has subscribed to %s",
          group.groupName(),
          topic.name());
    }
    if (member.broadcasting() && !group.consumeBroadcastEnable()) {
      throw new Refusal(
          Cause.FORBIDDEN, "the group %s may not consume by broadcast", group.groupName());
    }
    Subscription subscription = requireNonNull(member.subscriptions().get(topic.name()));
    if (subscription.version() < request.longValue(SUBSCRIPTION_VERSION)) {
      sources.consumers.askForSubscriptions(group.groupName(), session);
      throw new Refusal(
          Cause.STALE_SUBSCRIPTION,
          "the subscription of group %s is newer than its last heartbeat",
          group.groupName());
    }
    return subscription.filter();
  }
}
