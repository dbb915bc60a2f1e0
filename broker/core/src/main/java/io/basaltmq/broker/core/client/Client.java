package io.basaltmq.broker.core.client;

import io.basaltmq.common.message.Host;

/**
 * One client on one session, as of its last heartbeat.
 *
 * @param version the number by which RocketMQ knows the client's {@code release}
 */
public record Client(
    String id, Session session, String language, int version, String release, long heardAtNanos) {
  public String address() {
    return new Host(session.peer()).toString();
  }
}
