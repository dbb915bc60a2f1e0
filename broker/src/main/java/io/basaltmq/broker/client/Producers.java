package io.basaltmq.broker.client;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.RateLimiter;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.transport.Connection;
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

/** The connections of each producer group, for asking it about its transactions. */
public final class Producers {
  /** Past this a client is broken, and its further groups are not noted. */
  static final int GROUPS_PER_CONNECTION_MAX = 1024;

  private static final Logger log = LoggerFactory.getLogger(Producers.class);

  private final Map<String, Map<Connection, Client>> byGroup = new ConcurrentHashMap<>();
  private final Map<Connection, Set<String>> groupsByConnection = new HashMap<>();
  private final Clearances clearances = new Clearances();
  private final ClientIds clientIds;
  private final RateLimiter warnings = RateLimiter.create(0.1);
  private final AtomicInteger turn = new AtomicInteger();
  private final Ticker ticker;

  public Producers(Ticker ticker) {
    this.ticker = ticker;
    this.clientIds = new ClientIds(ticker);
  }

  public Clearances clearances() {
    return clearances;
  }

  synchronized void hear(String group, Client client) {
    Connection connection = client.connection();
    if (!clientIds.claim(client.id(), clearances.userOn(connection), connection)
        && warnings.tryAcquire()) {
      log.warn("The client at {} gets no replies: its id is another user's", client.address());
    }
    Set<String> groups = groupsByConnection.get(connection);
    if (groups == null) {
      groups = new HashSet<>();
      groupsByConnection.put(connection, groups);
      connection.onClose(() -> leaveAll(connection));
    }
    boolean hasRoom = groups.size() < GROUPS_PER_CONNECTION_MAX || groups.contains(group);
    if (hasRoom && Names.producerGroupProblem(group).isEmpty()) {
      groups.add(group);
      byGroup.computeIfAbsent(group, unused -> new ConcurrentHashMap<>()).put(connection, client);
    }
  }

  synchronized void leave(String group, Connection connection) {
    Map<Connection, Client> members = byGroup.get(group);
    if (members != null && members.remove(connection) != null) {
      groupsByConnection.getOrDefault(connection, new HashSet<>()).remove(group);
      byGroup.remove(group, Map.of());
    }
  }

  private synchronized void leaveAll(Connection connection) {
    clientIds.release(connection);
    Set<String> groups = groupsByConnection.remove(connection);
    if (groups != null) {
      groups.forEach(group -> leave(group, connection));
    }
  }

  /** Removes the producers whose last heartbeat is older than this. */
  public synchronized void expire(Duration silence) {
    long cutoff = ticker.read() - silence.toNanos();
    byGroup.forEach(
        (group, members) ->
            members.forEach(
                (connection, client) -> {
                  if (client.heardAtNanos() - cutoff < 0) {
                    leave(group, connection);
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

  /** The connection of the client's last heartbeat, while it is open. */
  public synchronized @Nullable Connection connectionOf(String clientId) {
    return clientIds.connectionOf(clientId);
  }

  /** Whether the group has producers, and none of them may publish to the topic. */
  public boolean areAllBarred(String group, String topic) {
    Set<Connection> members = byGroup.getOrDefault(group, Map.of()).keySet();
    return members.stream().noneMatch(member -> clearances.mayPublish(member, topic))
        && !members.isEmpty();
  }

  /**
   * Sends a one-way request, in turn, to those of the group's producers that may publish to the
   * topic. False if none can take it now.
   */
  public boolean offer(String group, String topic, Command request) {
    List<Connection> members =
        byGroup.getOrDefault(group, Map.of()).keySet().stream()
            .filter(member -> clearances.mayPublish(member, topic))
            .toList();
    int first = turn.getAndIncrement();
    for (int i = 0; i < members.size(); i++) {
      if (members.get(Math.floorMod(first + i, members.size())).offer(request)) {
        return true;
      }
    }
    return false;
  }
}
