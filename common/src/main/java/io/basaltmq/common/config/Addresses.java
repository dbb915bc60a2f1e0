package io.basaltmq.common.config;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Optional;

/** Checks of an address that is set over the network, so that it cannot stop the next start. */
public final class Addresses {
  private Addresses() {}

  public static Optional<String> problemIfUnresolved(String host) {
    return resolve(host).isPresent()
        ? Optional.empty()
        : Optional.of("it does not resolve to an address");
  }

  public static Optional<String> problemIfNotLocal(String host) {
    return resolve(host).filter(Addresses::isLocal).isPresent()
        ? Optional.empty()
        : Optional.of("it is not an address of this machine");
  }

  private static Optional<InetAddress> resolve(String host) {
    try {
      return Optional.of(InetAddress.getByName(host));
    } catch (UnknownHostException e) {
      return Optional.empty();
    }
  }

  private static boolean isLocal(InetAddress address) {
    try {
      return address.isAnyLocalAddress()
          || address.isLoopbackAddress()
          || NetworkInterface.getByInetAddress(address) != null;
    } catch (SocketException e) {
      return false;
    }
  }
}
