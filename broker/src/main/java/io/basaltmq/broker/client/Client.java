package io.basaltmq.broker.client;

import io.basaltmq.common.message.Host;
import io.basaltmq.remoting.protocol.Language;
import io.basaltmq.remoting.protocol.ProtocolVersion;
import io.basaltmq.remoting.transport.Connection;

/**
 * One client on one connection, as of its last heartbeat.
 *
 * @param version its {@link ProtocolVersion}
 */
public record Client(
    String id, Connection connection, Language language, int version, long heardAtNanos) {
  public String address() {
    return new Host(connection.peer()).toString();
  }
}
