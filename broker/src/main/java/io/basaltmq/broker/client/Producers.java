package io.basaltmq.broker.client;

import com.google.common.base.Ticker;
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

/** The connections of each producer group, for asking it about its transactions. */
public final class Producers {
  /** Past this a client is broken, and its further groups are not noted. */
  private static final int GROUPS_PER_CONNECTION_MAX = 1024;

  private final Map<String, Map<Connection, Long>> heardAtNanos = new ConcurrentHashMap<>();
  private final Map<Connection, Set<String>> groupsByConnection = new HashMap<>();
  private final AtomicInteger turn = new AtomicInteger();
  private final Ticker ticker;

  public Producers(Ticker ticker) {
    this.ticker = ticker;
  }

  synchronized void hear(String group, Connection connection) {
    Set<String> groups = groupsByConnection.get(connection);
    if (groups == null) {
      groups = new HashSet<>();
      groupsByConnection.put(connection, groups);
      connection.onClose(() -> leaveAll(connection));
    }
    boolean hasRoom = groups.size() < GROUPS_PER_CONNECTION_MAX || groups.contains(group);
    if (hasRoom && Names.producerGroupProblem(group).isEmpty()) {
      groups.add(group);
      heardAtNanos
          .computeIfAbsent(group, unused -> new ConcurrentHashMap<>())
          .put(connection, ticker.read());
    }
  }

  synchronized void leave(String group, Connection connection) {
    Map<Connection, Long> members = heardAtNanos.get(group);
    if (members != null && members.remove(connection) != null) {
      groupsByConnection.getOrDefault(connection, new HashSet<>()).remove(group);
      heardAtNanos.remove(group, Map.of());
    }
  }

  private synchronized void leaveAll(Connection connection) {
    Set<String> groups = groupsByConnection.remove(connection);
    if (groups != null) {
      groups.forEach(group -> leave(group, connection));
    }
  }

  /** Removes the producers whose last heartbeat is older than this. */
  public synchronized void expire(Duration silence) {
    long cutoff = ticker.read() - silence.toNanos();
    heardAtNanos.forEach(
        (group, members) ->
            members.forEach(
                (connection, heardAt) -> {
                  if (heardAt - cutoff < 0) {
                    leave(group, connection);
                  }
                }));
  }

  /** The groups that have a producer. */
  public Set<String> groups() {
    return Collections.unmodifiableSet(heardAtNanos.keySet());
  }

  /** Sends a one-way request to the group's producers in turn. False if none can take it now. */
  public boolean offer(String group, Command request) {
    List<Connection> members = List.copyOf(heardAtNanos.getOrDefault(group, Map.of()).keySet());
    int first = turn.getAndIncrement();
    for (int i = 0; i < members.size(); i++) {
      if (members.get(Math.floorMod(first + i, members.size())).offer(request)) {
        return true;
      }
    }
    return false;
  }
}
