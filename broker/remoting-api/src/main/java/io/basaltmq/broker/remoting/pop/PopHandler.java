package io.basaltmq.broker.remoting.pop;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.RateLimiter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.pop.Pop;
import io.basaltmq.broker.core.pop.PopBatch;
import io.basaltmq.broker.core.pop.PopQueue;
import io.basaltmq.broker.remoting.pull.PullHandler;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.FrameHandler;
import io.basaltmq.remoting.transport.Routes;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one connection's pops, and its requests to be told when a pop would find something. */
public final class PopHandler implements FrameHandler {
  static final FieldName GROUP = new FieldName("consumerGroup");
  static final FieldName TOPIC = new FieldName("topic");
  static final FieldName QUEUE_ID = new FieldName("queueId");

  private static final Logger logger = LoggerFactory.getLogger(PopHandler.class);
  private static final FieldName COUNT_MAX = new FieldName("maxMsgNums");
  private static final FieldName POLL_MILLIS = new FieldName("pollTime");
  private static final FieldName INIT_MODE = new FieldName("initMode");
  private static final FieldName EXPRESSION = new FieldName("exp");
  private static final FieldName EXPRESSION_TYPE = new FieldName("expType");
  private static final FieldName ORDERED = new FieldName("order");
  private static final FieldName ATTEMPT_ID = new FieldName("attemptId");
  private static final int ATTEMPT_ID_LENGTH_MAX = 256;
  private static final int POLL_BYTES = 1024;

  /** Other pops may take what was read for this one, and must not starve it. */
  private static final int DISK_WAITS_MAX = 8;

  /** Clients give a long poll little more time than they ask it to take. */
  private static final long POLL_MARGIN_MILLIS = 50;

  private final PopSources sources;
  private final Connection connection;
  private final PopBatch picks;
  private final RateLimiter warnings = RateLimiter.create(0.1);
  private final PopReplies replies = new PopReplies();
  private final Set<Poll> held = new HashSet<>();
  private int heldBytes;

  private PopHandler(PopSources sources, Connection connection) {
    this.sources = sources;
    this.connection = connection;
    this.picks = new PopBatch(sources.shared().log().reader());
    connection.onClose(() -> List.copyOf(held).forEach(Poll::release));
  }

  public static void addTo(Routes routes, PopSources sources) {
    routes.inPlace(
        connection -> new PopHandler(sources, connection),
        RequestCode.POP,
        RequestCode.NOTIFICATION);
  }

  @Override
  public void handle(Frame request, Connection unused) {
    String groupName = request.string(GROUP);
    GroupConfig group = sources.shared().groups().find(groupName);
    if (group == null) {
      connection.retryAfter(sources.shared().creation().group(groupName));
      return;
    }
    Topic topic = sources.shared().topics().require(request.string(TOPIC));
    PullHandler.checkPermission(sources.shared(), sources.settings(), topic, group);
    PopSubscription subscription = sources.pops().of(topic, groupName);
    if (subscription.noteUse()) {
      createRetryTopic(group);
    }
    new Poll(
            Caller.of(request),
            subscription,
            read(request, topic, group),
            Math.max(0, request.longValue(POLL_MILLIS) - POLL_MARGIN_MILLIS))
        .look();
  }

  /** Admin tools find a group's brokers by that topic's route. The pop itself does not need it. */
  private void createRetryTopic(GroupConfig group) {
    if (sources.shared().topics().find(group.retryTopic()) == null) {
      var unused =
          CompletableFuture.completedFuture(group)
              .thenCompose(
                  known ->
                      sources.shared().creation().retryTopic(known, false).thenApply(done -> true))
              .exceptionally(
                  failure -> {
                    logger.warn(
                        "The group {} gets no retry topic, so mqadmin cannot find it: {}",
                        group.groupName(),
                        Throwables.getRootCause(failure).getMessage());
                    return false;
                  });
    }
  }

  private Pop read(Frame request, Topic topic, GroupConfig group) {
    int queueId = request.intValue(QUEUE_ID);
    if (queueId >= topic.config().readQueueNums()) {
      throw Refusal.invalid(
          "queueId %d is illegal: topic %s has %d queues to read",
          queueId, topic.name(), topic.config().readQueueNums());
    }
    boolean takes = request.code() == RequestCode.POP;
    int countMax = takes ? request.intValue(COUNT_MAX) : 1;
    if (countMax < 1 || countMax > PopQueue.BATCH_MAX) {
      throw Refusal.invalid(
          "maxMsgNums is %d, and must be from 1 to %d", countMax, PopQueue.BATCH_MAX);
    }
    String attemptId = request.stringOr(ATTEMPT_ID, "");
    if (attemptId.length() > ATTEMPT_ID_LENGTH_MAX) {
      throw Refusal.invalid("attemptId has over %d characters", ATTEMPT_ID_LENGTH_MAX);
    }
    String expression = request.stringOr(EXPRESSION, "");
    MessageFilter filter =
        MessageFilter.parse(
                expression.isEmpty() ? "" : request.stringOr(EXPRESSION_TYPE, ""), expression)
            .checkAllowed(sources.settings().propertyFilters().get());
    return new Pop(
        group,
        Math.max(-1, queueId),
        countMax,
        sources.settings().bytesMax().get(),
        takes ? Math.max(1, AckHandler.invisibleMillis(request)) : 0,
        Boolean.parseBoolean(request.stringOr(ORDERED, "")),
        attemptId,
        takes && request.intOr(INIT_MODE, 1) == 0,
        filter);
  }

  /** One request, from its first look until it is answered. */
  private final class Poll implements PopSubscription.Waiter {
    private final Caller caller;
    private final PopSubscription subscription;
    private final Pop pop;
    private final long pollMillis;
    private @Nullable Future<?> timeout;
    private boolean timedOut;
    private boolean polled;
    private int diskWaits;

    Poll(Caller caller, PopSubscription subscription, Pop pop, long pollMillis) {
      this.caller = caller;
      this.subscription = subscription;
      this.pop = pop;
      this.pollMillis = pollMillis;
      this.timedOut = pollMillis == 0;
    }

    @Override
    public Pop pop() {
      return pop;
    }

    @Override
    public void wake() {
      connection.execute(
          () -> {
            // One whose peer is behind must not keep the others waiting.
            if (!connection.isWritable()) {
              subscription.stir();
            }
            connection.whenWritable(this::look);
          });
    }

    void look() {
      try (var unused = picks.log) {
        if (!connection.isOpen()) {
          return;
        }
        if (subscription.topic.queues().isRetired()) {
          throw Topics.missing(subscription.topic.name());
        }
        if (!connection.hasRoomFor(pop.bytesMax())) {
          hold();
          connection.whenRoomFor(pop.bytesMax(), this::look);
        } else if (awaitsDisk()) {
          return;
        } else if (pop.onlyAsks() ? tryNotify() : tryPop()) {
          release();
        } else {
          polled = true;
          hold();
          subscription.add(this);
        }
      } catch (RuntimeException failure) {
        release();
        connection.refuse(caller, failure);
      } finally {
        subscription.stir();
      }
    }

    private boolean awaitsDisk() {
      CompletableFuture<?> inMemory =
          pop.onlyAsks() || diskWaits == DISK_WAITS_MAX
              ? null
              : subscription.prepare(pop, sources.shared().readAhead());
      if (inMemory == null) {
        diskWaits = 0;
        return false;
      }
      // First, since a refusal must be the only reply.
      hold();
      diskWaits++;
      var unused = inMemory.thenRun(this::wake);
      return true;
    }

    private boolean tryNotify() {
      boolean ready =
          subscription.isReady(pop)
              || (!pop.ordered()
                  && sources
                      .retryTopics(subscription.group, subscription.topic.name())
                      .anyMatch(
                          retries ->
                              sources
                                  .pops()
                                  .of(retries, subscription.group)
                                  .isReady(pop.ofRetries())));
      if (ready || timedOut) {
        connection.reply(caller, Command.success().withHeader(Map.of("hasMsg", ready)));
      }
      return ready || timedOut;
    }

    private boolean tryPop() {
      PopSubscription source = take();
      if (picks.picks.isEmpty() && !timedOut) {
        return false;
      }
      int code = replies.send(connection, caller, pop, source.topic, picks);
      sources
          .shared()
          .activity()
          .pulled(
              source.topic, subscription.group, source.progress, picks.picks.size(), picks.bytes);
      connection.noteReply(caller, code, polled);
      return true;
    }

    /** Gives the share that the picks are from. */
    private PopSubscription take() {
      if (!pop.ordered()) {
        for (Topic retries :
            sources.retryTopics(subscription.group, subscription.topic.name()).toList()) {
          PopSubscription left = sources.pops().of(retries, subscription.group);
          if (takeFrom(left, pop.ofRetries())) {
            return left;
          }
        }
      }
      takeFrom(subscription, pop);
      return subscription;
    }

    @CanIgnoreReturnValue
    private boolean takeFrom(PopSubscription source, Pop wanted) {
      picks.begin(sources.pops().now());
      source.take(wanted, picks);
      for (PopBatch.Spent spent : picks.spent) {
        var unused =
            sources
                .deadLetters()
                .apply(pop.group(), spent.logOffset())
                .whenComplete(
                    (done, failure) -> {
                      sources.pops().after(0, () -> source.endGivingUp(spent, failure == null));
                      if (failure != null && warnings.tryAcquire()) {
                        logger.warn(
                            "A message of {} cannot become a dead letter yet: {}",
                            source.group,
                            Throwables.getRootCause(failure).getMessage());
                      }
                    });
      }
      return !picks.picks.isEmpty();
    }

    private void hold() {
      if (held.contains(this)) {
        return;
      }
      if (!sources.budget().tryTake(weight(), heldBytes)) {
        throw new Refusal(
            Cause.BUSY,
            "this connection already has %d pops waiting, and the broker has no room for more",
            held.size());
      }
      held.add(this);
      heldBytes += weight();
      timeout =
          connection.schedule(
              () -> {
                timedOut = true;
                if (subscription.remove(this)) {
                  wake();
                }
              },
              pollMillis);
    }

    void release() {
      if (held.remove(this)) {
        heldBytes -= weight();
        sources.budget().giveBack(weight());
        requireNonNull(timeout).cancel(false);
        if (!subscription.remove(this) && !connection.isOpen()) {
          // It may have been woken, and will now never look.
          subscription.stir();
        }
      }
    }

    private int weight() {
      return POLL_BYTES + pop.filter().memoryBytes();
    }
  }
}
