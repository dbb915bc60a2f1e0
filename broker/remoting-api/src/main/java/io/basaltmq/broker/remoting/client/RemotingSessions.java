package io.basaltmq.broker.remoting.client;

import io.basaltmq.access.remoting.Logins;
import io.basaltmq.remoting.transport.Connection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each connection its one session. For any thread. */
public final class RemotingSessions {
  private final Map<Connection, RemotingSession> open = new ConcurrentHashMap<>();
  private final Logins logins;
  private final String brokerName;

  public RemotingSessions(Logins logins, String brokerName) {
    this.logins = logins;
    this.brokerName = brokerName;
  }

  public RemotingSession of(Connection connection) {
    RemotingSession session = open.get(connection);
    if (session == null) {
      session =
          open.computeIfAbsent(
              connection, unused -> new RemotingSession(connection, logins, brokerName));
      connection.onClose(() -> open.remove(connection));
    }
    return session;
  }
}
