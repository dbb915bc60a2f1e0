package io.basaltmq.broker.server.config;

import com.google.common.net.InetAddresses;
import io.basaltmq.common.lifecycle.StartupException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Comparator;

/** What this machine calls itself, for the keys that are not set. */
final class LocalHost {
  private LocalHost() {}

  static String name() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "DEFAULT_BROKER";
    }
  }

  /**
   * The address that other machines most likely reach: IPv4 if any, and not a container bridge's.
   */
  static String address() {
    try {
      return NetworkInterface.networkInterfaces()
          .filter(LocalHost::leadsOutside)
          .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
          .flatMap(NetworkInterface::inetAddresses)
          .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
          .min(Comparator.comparing(address -> !(address instanceof Inet4Address)))
          .map(InetAddresses::toAddrString)
          .orElse("127.0.0.1");
    } catch (SocketException e) {
      throw new StartupException("cannot list this machine's addresses: set brokerIP1", e);
    }
  }

  private static boolean leadsOutside(NetworkInterface device) {
    try {
      return device.isUp()
          && !device.isPointToPoint()
          && !device.getName().matches("(docker|br-|veth|virbr|cni).*");
    } catch (SocketException gone) {
      return false;
    }
  }
}
