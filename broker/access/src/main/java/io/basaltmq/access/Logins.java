package io.basaltmq.access;

import com.google.common.base.Ticker;
import com.google.common.collect.MapMaker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Connection;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks who a peer is, and remembers it for what the server sends unasked. For any thread. */
public final class Logins {
  /** What came of a login with a password. */
  public enum Outcome {
    ADMITTED,
    REFUSED,
    /** It was not checked, since too many have failed. */
    TOO_SOON
  }

  private static final Logger log = LoggerFactory.getLogger(Logins.class);

  private final AccessSettings settings;
  private final Users users;
  private final FailedLogins failures;
  private final Map<Connection, ConnectionLogin> byConnection = new MapMaker().weakKeys().makeMap();

  public Logins(AccessSettings settings, Users users, Ticker ticker) {
    this.settings = settings;
    this.users = users;
    this.failures = new FailedLogins(ticker, log::warn);
  }

  AccessSettings settings() {
    return settings;
  }

  ConnectionLogin loginOn(Connection connection) {
    return byConnection.computeIfAbsent(
        connection, opened -> new ConnectionLogin(Origin.of(opened)));
  }

  /** How long the request's signature must wait to be checked. A proven user's never does. */
  Duration waitFor(Command request, ConnectionLogin login) {
    String name = request.fields().get(Signature.USER_FIELD);
    return name == null || login.proven().filter(user -> user.name().equals(name)).isPresent()
        ? Duration.ZERO
        : failures.waitFor(login.origin(), name);
  }

  /** The enabled user whose signature the request bears. */
  @CanIgnoreReturnValue
  Optional<User> logIn(Command request, ConnectionLogin login) {
    Optional<User> signer = Signature.signerOf(request, users);
    String name = request.fields().get(Signature.USER_FIELD);
    if (name != null) {
      login.prove(signer);
      if (signer.isEmpty()) {
        noteFailure(login.origin(), name);
      }
    }
    return signer;
  }

  public Outcome logInAdministrator(String name, String password, InetAddress peer) {
    Origin origin = Origin.direct(peer);
    if (!failures.waitFor(origin, name).isZero()) {
      return Outcome.TOO_SOON;
    }
    if (users.admitsAdministrator(name, password)) {
      return Outcome.ADMITTED;
    }
    noteFailure(origin, name);
    return Outcome.REFUSED;
  }

  private void noteFailure(Origin origin, String name) {
    failures.note(origin, name, users.find(name).isPresent());
  }

  /** The name of the connection's user, which is empty if it has proved none. */
  public String userOn(Connection connection) {
    return userOf(loginOn(connection)).map(User::name).orElse("");
  }

  public boolean mayPublish(Connection connection, String topic) {
    return may(loginOn(connection), RequestCode.SEND_COMPACT, BrokerPermissions.sending(topic));
  }

  public boolean mayConsume(Connection connection, String topic) {
    return may(loginOn(connection), RequestCode.PULL, Needs.topic(topic, Action.SUB));
  }

  /** Whether the gate would let the visitor make this request now, if it had these needs. */
  boolean may(ConnectionLogin login, int code, Stream<Need> needs) {
    boolean asksPolicy = settings.asksPolicy(code);
    if (!settings.authenticates()
        || (!asksPolicy && settings.unauthenticatedCodes().contains(code))) {
      return true;
    }
    InetAddress peer = login.origin().address();
    return userOf(login)
        .filter(
            user ->
                !asksPolicy
                    || user.isAdministrator()
                    || needs.allMatch(need -> user.policy().allows(need, peer)))
        .isPresent();
  }

  /** As it is now, unless it has been deleted, disabled or given another password since. */
  private Optional<User> userOf(ConnectionLogin login) {
    return login
        .proven()
        .flatMap(
            then -> users.find(then.name()).filter(now -> now.password().equals(then.password())))
        .filter(user -> user.status() == User.Status.ENABLE);
  }
}
