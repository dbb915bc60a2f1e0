package io.basaltmq.namesrv;

import static java.util.Objects.requireNonNullElse;

import io.basaltmq.namesrv.protocol.BrokerIdentity;
import io.basaltmq.namesrv.protocol.DataVersion;
import io.basaltmq.namesrv.protocol.RegisterBrokerHeader;
import io.basaltmq.remoting.transport.Connection;
import java.util.List;

/** A live broker, as it last registered. */
record Member(
    RegisterBrokerHeader header,
    DataVersion version,
    List<String> filterServers,
    Connection connection,
    long heardAtMillis) {
  private static final long SILENCE_LIMIT_MILLIS = 120_000;

  long id() {
    return header.brokerId();
  }

  boolean isMaster() {
    return id() == BrokerIdentity.MASTER_ID;
  }

  String address() {
    return header.brokerAddr();
  }

  /** Grows with each failover, so that a deposed master can be told from its successor. */
  long term() {
    return requireNonNullElse(version.stateVersion(), 0L);
  }

  Member heardAt(long millis) {
    return new Member(header, version, filterServers, connection, millis);
  }

  boolean isSilentAt(long millis) {
    return millis - heardAtMillis
        >= requireNonNullElse(header.heartbeatTimeoutMillis(), SILENCE_LIMIT_MILLIS);
  }

  @Override
  public String toString() {
    return "%s (id %d, cluster %s) at %s"
        .formatted(header.brokerName(), id(), header.clusterName(), address());
  }
}
