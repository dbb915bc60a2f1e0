package io.basaltmq.broker.core.admin;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import io.basaltmq.broker.core.client.Client;
import io.basaltmq.broker.core.client.Clients;
import io.basaltmq.broker.core.client.Member;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Shows one group with its members, queue by queue. For any thread that may block. */
public final class GroupDetails {
  private static final int QUEUES_MAX = 1000;
  private static final int MEMBERS_MAX = 200;
  private static final int SUBSCRIPTIONS_MAX = 50;
  private static final int EXCERPT_CHARS_MAX = 200;

  private final GroupReports reports;
  private final GroupProblems problems;
  private final Clients clients;
  private final OffsetLookup lookup;
  private final String brokerName;
  private final InstantSource clock;

  public GroupDetails(
      GroupReports reports,
      GroupProblems problems,
      Clients clients,
      OffsetLookup lookup,
      String brokerName,
      InstantSource clock) {
    this.reports = reports;
    this.problems = problems;
    this.clients = clients;
    this.lookup = lookup;
    this.brokerName = brokerName;
    this.clock = clock;
  }

  /** Throws a refusal if there is no such group. */
  public Overview.GroupDetail of(String name) {
    GroupReports.Standing standing = reports.standingOf(name);
    List<Member> members = clients.consumers().members(name);
    List<Lag.InQueue> places =
        standing.lags().stream().flatMap(lag -> Lag.inQueues(lag.pair()).stream()).toList();
    List<Overview.QueueLag> queues =
        places.stream()
            .collect(
                Comparators.greatest(QUEUES_MAX, Comparator.comparingLong(Lag.InQueue::messages)))
            .stream()
            .map(place -> queueLag(place, members))
            .sorted(
                Comparator.comparing(Overview.QueueLag::topic)
                    .thenComparingInt(Overview.QueueLag::queueId))
            .toList();
    List<Overview.GroupMember> shown =
        members.stream()
            .limit(MEMBERS_MAX)
            .map(GroupDetails::describe)
            .sorted(Comparator.comparing(Overview.GroupMember::clientId))
            .toList();
    return new Overview.GroupDetail(
        standing.entry(),
        shown,
        queues,
        places.size() - queues.size(),
        problems.of(standing, members));
  }

  private Overview.QueueLag queueLag(Lag.InQueue place, List<Member> members) {
    LiveQueue queue = place.queue();
    Progress progress = place.pair().progress();
    String topic = place.pair().topic().name();
    long first = progress.firstUnconsumed(queue);
    long end = queue.maxOffset();
    OptionalLong committed = progress.committed(queue.id());
    Optional<String> locker =
        clients
            .locks()
            .holder(place.pair().group(), new MessageQueue(brokerName, queue.id(), topic));
    return new Overview.QueueLag(
        topic,
        queue.id(),
        queue.minOffset(),
        end,
        committed.isPresent() ? committed.getAsLong() : null,
        place.messages(),
        place.inFlight(),
        locker
            .or(() -> progress.lastPuller(queue.id()).flatMap(peer -> clientAt(peer, members)))
            .orElse(null),
        locker.isPresent(),
        first < end ? unconsumed(queue, first) : null);
  }

  private static Optional<String> clientAt(InetSocketAddress peer, List<Member> members) {
    return members.stream()
        .map(Member::client)
        .filter(client -> client.session().peer().equals(peer))
        .map(Client::id)
        .findAny();
  }

  private Overview.@Nullable Unconsumed unconsumed(LiveQueue queue, long offset) {
    return lookup
        .peek(
            queue,
            offset,
            record ->
                new Overview.Unconsumed(
                    offset,
                    record.storeHost().messageId(record.logOffset()),
                    excerpt(record.property(Property.UNIQUE_KEY)),
                    excerpt(record.property(Property.KEYS)),
                    excerpt(record.property(Property.TAGS)),
                    record.storedAtMillis(),
                    Math.max(0, clock.millis() - record.storedAtMillis())))
        .orElse(null);
  }

  private static Overview.GroupMember describe(Member member) {
    Map<String, String> subscriptions = new TreeMap<>();
    member.subscriptions().entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .limit(SUBSCRIPTIONS_MAX)
        .forEach(
            each ->
                subscriptions.put(excerpt(each.getKey()), excerpt(each.getValue().expression())));
    Client client = member.client();
    return new Overview.GroupMember(
        excerpt(client.id()),
        client.address(),
        client.language(),
        client.release(),
        member.broadcasting(),
        subscriptions);
  }

  static String excerpt(String text) {
    return Ascii.truncate(text, EXCERPT_CHARS_MAX, "...");
  }
}
