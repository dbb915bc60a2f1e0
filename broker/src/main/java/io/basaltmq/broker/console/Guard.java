package io.basaltmq.broker.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.netty.handler.codec.http.HttpRequest;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Decides who is answered. Every request passes here first, so access control belongs here. */
final class Guard {
  private static final String BASIC = "Basic ";
  private static final Set<String> PROBES = Set.of("/health", "/ready");

  private final InetSocketAddress bound;
  private volatile @Nullable BiPredicate<String, String> logins;

  Guard(InetSocketAddress bound) {
    this.bound = bound;
  }

  void requireLogin(BiPredicate<String, String> admitted) {
    logins = admitted;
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
    BiPredicate<String, String> admitted = logins;
    if (admitted != null
        && !PROBES.contains(Target.parse(request.uri()).path())
        && !hasLogin(request, admitted)) {
      return Optional.of(Reply.error(Reply.UNAUTHORIZED, "log in as a super user"));
    }
    return Optional.empty();
  }

  private static boolean hasLogin(HttpRequest request, BiPredicate<String, String> admitted) {
    String header = request.headers().get("Authorization", "");
    if (!header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      return false;
    }
    try {
      String login =
          new String(Base64.getDecoder().decode(header.substring(BASIC.length()).strip()), UTF_8);
      int colon = login.indexOf(':');
      return colon >= 0 && admitted.test(login.substring(0, colon), login.substring(colon + 1));
    } catch (IllegalArgumentException notBase64) {
      return false;
    }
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
