package io.basaltmq.broker.core.client;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.RateLimiter;
import io.basaltmq.common.message.Names;
import io.basaltmq.transaction.Transaction;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sessions of each producer group, for asking it about its transactions. */
public final class Producers {
  /** Past this a client is broken, and its further groups are not noted. */
  public static final int GROUPS_PER_SESSION_MAX = 1024;

  private static final Logger log = LoggerFactory.getLogger(Producers.class);

  private final Map<String, Map<Session, Client>> byGroup = new ConcurrentHashMap<>();
  private final Map<Session, Set<String>> groupsBySession = new HashMap<>();
  private final ClientIds clientIds;
  private final RateLimiter warnings = RateLimiter.create(0.1);
  private final AtomicInteger turn = new AtomicInteger();
  private final Ticker ticker;

  public Producers(Ticker ticker) {
    this.ticker = ticker;
    this.clientIds = new ClientIds(ticker);
  }

  public synchronized void hear(String group, Client client) {
    Session session = client.session();
    if (!clientIds.claim(client.id(), session.user(), session) && warnings.tryAcquire()) {
      log.warn("The client at {} gets no replies: its id is another user's", client.address());
    }
    Set<String> groups = groupsBySession.get(session);
    if (groups == null) {
      groups = new HashSet<>();
      groupsBySession.put(session, groups);
      session.onClose(() -> leaveAll(session));
    }
    boolean hasRoom = groups.size() < GROUPS_PER_SESSION_MAX || groups.contains(group);
    if (hasRoom && Names.producerGroupProblem(group).isEmpty()) {
      groups.add(group);
      byGroup.computeIfAbsent(group, unused -> new ConcurrentHashMap<>()).put(session, client);
    }
  }

  public synchronized void leave(String group, Session session) {
    Map<Session, Client> members = byGroup.get(group);
    if (members != null && members.remove(session) != null) {
      groupsBySession.getOrDefault(session, new HashSet<>()).remove(group);
      byGroup.remove(group, Map.of());
    }
  }

  private synchronized void leaveAll(Session session) {
    clientIds.release(session);
    Set<String> groups = groupsBySession.remove(session);
    if (groups != null) {
      groups.forEach(group -> leave(group, session));
    }
  }

  /** Removes the producers whose last heartbeat is older than this. */
  public synchronized void expire(Duration silence) {
    long cutoff = ticker.read() - silence.toNanos();
    byGroup.forEach(
        (group, members) ->
            members.forEach(
                (session, client) -> {
                  if (client.heardAtNanos() - cutoff < 0) {
                    leave(group, session);
                  }
                }));
  }

  /** The groups that have a producer. */
  public Set<String> groups() {
    return Collections.unmodifiableSet(byGroup.keySet());
  }

  public List<Client> members(String group) {
    return List.copyOf(byGroup.getOrDefault(group, Map.of()).values());
  }

  /** The session of the client's last heartbeat, while it is open. */
  public synchronized @Nullable Session sessionOf(String clientId) {
    return clientIds.sessionOf(clientId);
  }

  /** Whether the group has producers, and none of them may publish to the topic. */
  public boolean areAllBarred(String group, String topic) {
    Set<Session> members = byGroup.getOrDefault(group, Map.of()).keySet();
    return members.stream().noneMatch(member -> member.mayPublish(topic)) && !members.isEmpty();
  }

  /**
   * Offers the check, in turn, to those of the group's producers that may publish to the topic.
   * False if none can take it now.
   */
  public boolean offerCheck(Transaction transaction, byte[] message) {
    List<Session> members =
        byGroup.getOrDefault(transaction.group(), Map.of()).keySet().stream()
            .filter(member -> member.mayPublish(transaction.topic()))
            .toList();
    int first = turn.getAndIncrement();
    for (int i = 0; i < members.size(); i++) {
      if (members.get(Math.floorMod(first + i, members.size())).offerCheck(transaction, message)) {
        return true;
      }
    }
    return false;
  }
}
