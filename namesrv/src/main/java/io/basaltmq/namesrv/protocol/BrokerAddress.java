package io.basaltmq.namesrv.protocol;

import com.google.common.net.HostAndPort;
import java.io.IOException;

/** Reads a server's address as RocketMQ writes it, in which an IPv6 address has no brackets. */
public final class BrokerAddress {
  private BrokerAddress() {}

  public static HostAndPort parse(String address) throws IOException {
    int colon = address.lastIndexOf(':');
    try {
      return HostAndPort.fromParts(
          address.substring(0, Math.max(0, colon)), Integer.parseInt(address.substring(colon + 1)));
    } catch (IllegalArgumentException e) {
      throw new IOException("a broker's address is unreadable: " + address, e);
    }
  }
}
