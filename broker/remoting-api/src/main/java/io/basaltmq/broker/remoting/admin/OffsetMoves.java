package io.basaltmq.broker.remoting.admin;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import io.basaltmq.broker.core.client.Client;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.remoting.client.RemotingSession;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Language;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves a group's offsets for an operator: to a time, to an offset, or to another group's. */
public final class OffsetMoves {
  /** A negative time means the queue's end. */
  private record Reset(
      String topic,
      String group,
      long timestamp,
      @JsonProperty("isForce") boolean force,
      @Nullable Integer queueId,
      @Nullable Long offset) {}

  private record Offsets(Map<MessageQueue, Long> offsetTable) {}

  /** The form that the C++ client reads. */
  private record OffsetList(List<QueueOffset> offsetTable) {}

  private record QueueOffset(String topic, String brokerName, int queueId, long offset) {}

  private record Clone(
      String srcGroup, String destGroup, @Nullable String topic, boolean offline) {}

  private final String brokerName;
  private final Topics topics;
  private final Groups groups;
  private final ConsumerOffsets offsets;
  private final Consumers consumers;
  private final OffsetLookup lookup;

  public OffsetMoves(
      String brokerName,
      Topics topics,
      Groups groups,
      ConsumerOffsets offsets,
      Consumers consumers,
      OffsetLookup lookup) {
    this.brokerName = brokerName;
    this.topics = topics;
    this.groups = groups;
    this.offsets = offsets;
    this.consumers = consumers;
    this.lookup = lookup;
  }

  public void addTo(Routes routes, Supplier<Boolean> resetsOnBroker, Executor admin) {
    routes.onBlocking(
        RequestCode.RESET_OFFSETS,
        admin,
        (request, peer) -> {
          Reset header = request.header(Reset.class);
          Map<MessageQueue, Long> moved =
              resetsOnBroker.get() ? resetHere(header) : resetInClients(header, request.language());
          return Command.success().withJsonBody(new Offsets(moved));
        });
    routes.onBlocking(
        RequestCode.CLONE_OFFSETS,
        admin,
        (request, peer) -> cloneOffsets(request.header(Clone.class)));
  }

  private Map<MessageQueue, Long> resetHere(Reset header) throws IOException {
    Topic topic = topics.require(header.topic);
    groups.require(header.group);
    Map<MessageQueue, Long> targets = targetsOf(topic, header);
    Progress progress = offsets.of(topic, header.group);
    targets.forEach(
        (queue, offset) -> {
          progress.reset(queue.queueId(), offset);
          topic.queue(queue.queueId()).wake();
        });
    offsets.save();
    return targets;
  }

  private Map<MessageQueue, Long> resetInClients(Reset header, Language requester) {
    Topic topic = topics.require(header.topic);
    List<Member> members = consumers.members(header.group);
    if (members.isEmpty()) {
      throw ConnectionRequests.notOnline(header.group);
    }
    Map<MessageQueue, Long> targets = targetsOf(topic, header);
    if (!header.force) {
      Progress progress = offsets.of(topic, header.group);
      targets.replaceAll(
          (queue, offset) -> Math.min(offset, progress.committed(queue.queueId()).orElse(offset)));
    }
    Object body =
        requester != Language.CPP
            ? new Offsets(targets)
            : new OffsetList(
                targets.entrySet().stream()
                    .map(
                        each ->
                            new QueueOffset(
                                topic.name(), brokerName, each.getKey().queueId(), each.getValue()))
                    .toList());
    Command order =
        Command.of(RequestCode.RESET_CLIENT_OFFSETS).withHeader(header).withJsonBody(body);
    List<String> missed =
        members.stream()
            .map(Member::client)
            .filter(client -> !RemotingSession.connectionOf(client.session()).offer(order))
            .map(Client::id)
            .toList();
    if (!missed.isEmpty()) {
      throw new Refusal(
          Cause.BUSY, "the reset did not reach these consumers, which are not reading: %s", missed);
    }
    return targets;
  }

  private Map<MessageQueue, Long> targetsOf(Topic topic, Reset header) {
    int only = requireNonNullElse(header.queueId, -1);
    long offset = only < 0 ? -1 : requireNonNullElse(header.offset, -1L);
    Map<MessageQueue, Long> targets = new LinkedHashMap<>();
    for (int id :
        only < 0
            ? IntStream.range(0, topic.config().readQueueNums()).toArray()
            : new int[] {only}) {
      LiveQueue queue = topic.queue(id);
      targets.put(
          new MessageQueue(brokerName, id, topic.name()),
          offset != -1 ? checkedIn(queue, offset) : offsetAt(queue, header.timestamp));
    }
    if (targets.isEmpty()) {
      throw new Refusal(Cause.FAILED, "the topic %s has no queue to read", topic.name());
    }
    return targets;
  }

  private long offsetAt(LiveQueue queue, long millis) {
    return millis < 0 ? queue.maxOffset() : lookup.firstStoredFrom(queue, millis);
  }

  private static long checkedIn(LiveQueue queue, long offset) {
    if (offset < queue.minOffset() || offset > queue.maxOffset()) {
      throw new Refusal(
          Cause.FAILED,
          "Target offset %d not in consume queue range [%d-%d]",
          offset,
          queue.minOffset(),
          queue.maxOffset());
    }
    return offset;
  }

  private Command cloneOffsets(Clone header) throws IOException {
    Groups.checkIsLegal(header.destGroup);
    // A group's retries are its own, and their offsets mean nothing to another.
    List<Topic> chosen =
        Strings.isNullOrEmpty(header.topic)
            ? offsets.topicsOf(header.srcGroup).filter(topic -> !topic.isForRetries()).toList()
            : List.of(topics.require(header.topic));
    for (Topic topic : chosen) {
      Progress source = offsets.find(topic, header.srcGroup);
      if (source != null && (header.offline || !consumers.hasLeft(header.srcGroup, topic.name()))) {
        copy(source, offsets.of(topic, header.destGroup));
      }
    }
    offsets.save();
    return Command.success();
  }

  /** A commit would be ignored where an earlier reset still waits for a consumer. */
  private static void copy(Progress source, Progress target) {
    source
        .committed()
        .forEach(
            (id, offset) -> {
              if (target.untoldReset(id).isPresent()) {
                target.reset(id, offset);
              } else {
                target.commit(id, offset);
              }
            });
  }
}
