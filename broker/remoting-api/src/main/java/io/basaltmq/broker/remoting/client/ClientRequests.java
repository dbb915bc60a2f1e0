package io.basaltmq.broker.remoting.client;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.broker.core.client.Client;
import io.basaltmq.broker.core.client.ClientMemory;
import io.basaltmq.broker.core.client.Clients;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.client.Heartbeat;
import io.basaltmq.broker.core.client.Producers;
import io.basaltmq.broker.core.client.QueueLocks;
import io.basaltmq.broker.core.client.Session;
import io.basaltmq.broker.core.metadata.AutoCreation;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.ProtocolVersion;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves heartbeats, group membership and queue locks. */
public final class ClientRequests {
  private record Unregistration(@Nullable String consumerGroup, @Nullable String producerGroup) {}

  private record OfGroup(String consumerGroup) {}

  private record Members(List<String> consumerIdList) {}

  private record Locking(String consumerGroup, String clientId, List<MessageQueue> mqSet) {}

  private record Locked(@JsonProperty("lockOKMQSet") List<MessageQueue> queues) {}

  private record FilterCheck(Heartbeat.SubscriptionData subscriptionData) {}

  /** About 8,000 subscriptions or 20,000 queues. These are parsed on the event loop. */
  private static final int BODY_BYTES_MAX = 2 << 20;

  /** Each may create a group and a topic. */
  private static final int GROUPS_PER_HEARTBEAT_MAX = 1024;

  private final RemotingSessions sessions;
  private final Consumers consumers;
  private final Producers producers;
  private final QueueLocks locks;
  private final Topics topics;
  private final Groups groups;
  private final AutoCreation creation;
  private final Supplier<Boolean> propertyFilters;
  private final Ticker ticker;
  private final ClientMemory memory;

  public ClientRequests(
      RemotingSessions sessions,
      Clients clients,
      Topics topics,
      Groups groups,
      AutoCreation creation,
      Supplier<Boolean> propertyFilters,
      Limit clientMemory) {
    this.sessions = sessions;
    this.memory = new ClientMemory(clientMemory);
    this.consumers = clients.consumers();
    this.producers = clients.producers();
    this.locks = clients.locks();
    this.ticker = clients.ticker();
    this.propertyFilters = propertyFilters;
    this.topics = topics;
    this.groups = groups;
    this.creation = creation;
  }

  public void addTo(Routes routes) {
    routes.limitBody(
        BODY_BYTES_MAX,
        RequestCode.HEARTBEAT,
        RequestCode.CHECK_FILTER,
        RequestCode.LOCK_QUEUES,
        RequestCode.UNLOCK_QUEUES);
    routes.inPlace(
        opened ->
            (frame, connection) -> {
              routes.checkBody(frame);
              heartbeat(frame, connection);
            },
        RequestCode.HEARTBEAT);
    routes.on(RequestCode.UNREGISTER_CLIENT, this::unregister);
    routes.on(RequestCode.GROUP_MEMBERS, (request, connection) -> members(request));
    routes.on(RequestCode.LOCK_QUEUES, (request, connection) -> lock(request));
    routes.on(RequestCode.UNLOCK_QUEUES, (request, connection) -> unlock(request));
    routes.on(RequestCode.CHECK_FILTER, (request, connection) -> checkFilter(request));
  }

  private void heartbeat(Frame frame, Connection connection) {
    Command request = frame.toCommand();
    Heartbeat beat = request.jsonBody(Heartbeat.class);
    if (beat.consumerDataSet().size() > GROUPS_PER_HEARTBEAT_MAX) {
      throw Refusal.invalid(
          "the heartbeat names %d consumer groups, and may name %d",
          beat.consumerDataSet().size(), GROUPS_PER_HEARTBEAT_MAX);
    }
    // What a limit refuses must not cost the client its other groups, so it is told at the end.
    List<Refusal> refusals = new ArrayList<>();
    List<CompletableFuture<?>> missing = new ArrayList<>();
    for (Heartbeat.ConsumerData consumer : beat.consumerDataSet()) {
      attempt(refusals, () -> createMissing(consumer).forEach(missing::add));
    }
    if (!missing.isEmpty()) {
      connection.retryAfter(CompletableFuture.allOf(missing.toArray(CompletableFuture<?>[]::new)));
      return;
    }
    var client =
        new Client(
            beat.clientId(),
            sessions.of(connection),
            request.language().name(),
            request.version(),
            ProtocolVersion.nameOf(request.version()),
            ticker.read());
    for (Heartbeat.ProducerData producer :
        Iterables.limit(beat.producerDataSet(), Producers.GROUPS_PER_SESSION_MAX)) {
      attempt(
          refusals,
          () -> {
            memory.charge(client, producer);
            producers.hear(producer.groupName(), client);
          });
    }
    boolean changed = beat.fingerprint() == 0;
    for (Heartbeat.ConsumerData consumer : beat.consumerDataSet()) {
      // Nor must one group that does not exist. Its pulls are told why.
      if (groups.find(consumer.groupName()) != null
          && attempt(refusals, () -> memory.charge(client, beat, consumer))) {
        changed |= consumers.hear(client, beat, consumer);
      }
    }
    if (!refusals.isEmpty()) {
      throw refusals.get(0);
    }
    connection.reply(
        Caller.of(frame),
        Command.success()
            .withHeader(Map.of("IS_SUPPORT_HEART_BEAT_V2", true, "IS_SUB_CHANGE", changed)));
  }

  /** Says whether the step went through, and otherwise notes its refusal. */
  @CanIgnoreReturnValue
  private static boolean attempt(List<Refusal> refusals, Runnable step) {
    try {
      step.run();
      return true;
    } catch (Refusal refusal) {
      refusals.add(refusal);
      return false;
    }
  }

  private Stream<CompletableFuture<?>> createMissing(Heartbeat.ConsumerData consumer) {
    GroupConfig group = groups.find(consumer.groupName());
    if (group == null) {
      return creation.mayCreateGroup(consumer.groupName())
          ? Stream.of(creation.group(consumer.groupName()))
          : Stream.empty();
    }
    return topics.find(group.retryTopic()) == null && topics.mayChange()
        ? Stream.of(creation.retryTopic(group, consumer.unitMode()))
        : Stream.empty();
  }

  private Command unregister(Command request, Connection connection) {
    Session session = sessions.of(connection);
    Unregistration header = request.header(Unregistration.class);
    if (header.consumerGroup != null) {
      consumers.leave(header.consumerGroup, session);
      memory.release(session, new ClientMemory.Place(header.consumerGroup, true));
    }
    if (header.producerGroup != null) {
      producers.leave(header.producerGroup, session);
      memory.release(session, new ClientMemory.Place(header.producerGroup, false));
    }
    return Command.success();
  }

  private Command members(Command request) {
    String group = request.header(OfGroup.class).consumerGroup;
    List<String> clientIds = consumers.clientIds(group);
    if (clientIds.isEmpty()) {
      throw new Refusal(Cause.FAILED, "no consumer for this group, %s", group);
    }
    return Command.success().withJsonBody(new Members(clientIds));
  }

  private Command lock(Command request) {
    Locking wanted = request.jsonBody(Locking.class);
    checkQueueIds(wanted);
    List<MessageQueue> locked =
        wanted.mqSet.stream().distinct().filter(queue -> tryLock(wanted, queue)).toList();
    return Command.success().withJsonBody(new Locked(locked));
  }

  private boolean tryLock(Locking wanted, MessageQueue queue) {
    Topic topic = topics.find(queue.topic());
    boolean exists =
        topic != null
            && queue.queueId() < topic.queueCount()
            && groups.find(wanted.consumerGroup) != null;
    return locks.tryLock(wanted.consumerGroup, queue, wanted.clientId, exists);
  }

  private Command unlock(Command request) {
    Locking held = request.jsonBody(Locking.class);
    checkQueueIds(held);
    held.mqSet.forEach(queue -> locks.unlock(held.consumerGroup, queue, held.clientId));
    return Command.success();
  }

  private static void checkQueueIds(Locking locking) {
    for (MessageQueue queue : locking.mqSet) {
      if (queue.queueId() < 0) {
        throw Refusal.invalid("queueId %d is negative", queue.queueId());
      }
    }
  }

  private Command checkFilter(Command request) {
    request
        .jsonBody(FilterCheck.class)
        .subscriptionData
        .filter()
        .checkAllowed(propertyFilters.get());
    return Command.success();
  }
}
