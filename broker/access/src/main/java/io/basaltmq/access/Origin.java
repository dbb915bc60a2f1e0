package io.basaltmq.access;

import com.google.common.net.InetAddresses;
import io.basaltmq.remoting.transport.Connection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a connection comes from.
 *
 * @param address the peer's, or the one that a PROXY-protocol prefix has claimed for it
 * @param balancer who sent that prefix
 */
record Origin(InetAddress address, Optional<InetAddress> balancer) {
  static Origin of(Connection connection) {
    return new Origin(
        connection.peer().getAddress(), connection.balancer().map(InetSocketAddress::getAddress));
  }

  static Origin direct(InetAddress address) {
    return new Origin(address, Optional.empty());
  }

  /** Anyone can write a prefix, so one never makes a peer local. */
  boolean isLoopback() {
    return balancer.isEmpty() && address.isLoopbackAddress();
  }

  Stream<InetAddress> hops() {
    return Stream.concat(Stream.of(address), balancer.stream());
  }

  @Override
  public String toString() {
    return InetAddresses.toAddrString(address)
        + balancer.map(host -> " through " + InetAddresses.toAddrString(host)).orElse("");
  }
}
