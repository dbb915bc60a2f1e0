package io.basaltmq.broker.console;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.netty.handler.codec.http.HttpRequest;
import java.net.InetSocketAddress;
import java.util.Optional;

/** Decides who is answered. Every request passes here first, so access control belongs here. */
final class Guard {
  private final InetSocketAddress bound;

  Guard(InetSocketAddress bound) {
    this.bound = bound;
  }

  Optional<Reply> refusal(HttpRequest request) {
    // A web page can point a name of its own at 127.0.0.1, but its browser then sends that name.
    if (bound.getAddress().isLoopbackAddress()
        && !request.headers().getAll("Host").stream().allMatch(this::namesLoopback)) {
      return Optional.of(
          Reply.error(
              Reply.FORBIDDEN,
              "the console listens on loopback, so the Host header must be localhost or a loopback"
                  + " address"));
    }
    return Optional.empty();
  }

  /** Any port will do, for the sake of tunnels. No name is looked up. */
  private boolean namesLoopback(String header) {
    try {
      String host = HostAndPort.fromString(header).getHost();
      return Ascii.equalsIgnoreCase(host, "localhost")
          || Ascii.equalsIgnoreCase(host, bound.getHostString())
          || InetAddresses.forString(host).isLoopbackAddress();
    } catch (IllegalArgumentException notAnAddress) {
      return false;
    }
  }
}
