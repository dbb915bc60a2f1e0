package io.basaltmq.access.remoting;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.net.InetAddresses;
import io.basaltmq.access.Authenticator;
import io.basaltmq.access.ConnectionLogin;
import io.basaltmq.access.Credentials;
import io.basaltmq.access.Policy;
import io.basaltmq.access.PolicyTest;
import io.basaltmq.access.User;
import io.basaltmq.access.Users;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LoginsTest {
  private static final String HOST = "10.0.0.1";
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final User ann =
      new User(
          "ann",
          "secret",
          User.Type.NORMAL,
          User.Status.ENABLE,
          PolicyTest.policy("Custom Topic:t Pub Allow"));
  private final Users users = Users.of(List.of(User.administrator("root", "secret"), ann));
  private final AtomicLong nanos = new AtomicLong(-1234);
  private final Ticker ticker =
      new Ticker() {
        @Override
        public long read() {
          return nanos.get();
        }
      };
  private final Authenticator authenticator = new Authenticator(users, ticker);
  private Logins logins = logins("aclEnable=true");
  private int code = RequestCode.CHECK_FILTER;

  @Test
  void afterTenFailuresEvenTheRightPasswordWaitsItsTurn() {
    ConnectionLogin proven = login(HOST);
    assertThat(attempt("root", "secret", proven)).isZero();
    fail(10, "root", HOST);

    assertThat(attempt("root", "secret", login(HOST))).isEqualTo(SECOND);
    assertThat(authenticator.logInAdministrator("root", "secret", InetAddresses.forString(HOST)))
        .isEqualTo(Authenticator.Outcome.TOO_SOON);
    assertThat(attempt("root", "secret", proven)).isZero();
    assertThat(attempt("ann", "secret", login(HOST))).isZero();
    assertThat(attempt("root", "secret", login("10.0.0.2"))).isZero();

    nanos.addAndGet(SECOND.toNanos());
    assertThat(attempt("root", "secret", login(HOST))).isZero();
    assertThat(attempt("root", "wrong", proven)).isZero();
    assertThat(attempt("root", "wrong", proven)).isEqualTo(SECOND);
  }

  @Test
  void otherNamesAndOtherAddressesOfOneMachineAreNoWayAround() {
    for (int i = 0; i < 100; i++) {
      fail(1, "name" + i, "fd00::" + i);
    }
    assertThat(attempt("another", "wrong", login("fd00::ffff"))).isPositive();
  }

  @Test
  void norIsTheConsole() {
    for (int i = 0; i < 10; i++) {
      assertThat(authenticator.logInAdministrator("root", "wrong", InetAddresses.forString(HOST)))
          .isEqualTo(Authenticator.Outcome.REFUSED);
    }
    assertThat(attempt("root", "secret", login(HOST))).isPositive();
  }

  @Test
  void norIsAskingForPasswordsWhileAuthenticationIsOff() {
    logins = logins("");
    code = RequestCode.LIST_USERS;
    fail(10, "root", HOST);

    assertThat(attempt("root", "secret", login(HOST))).isPositive();
  }

  @Test
  void whatAConnectionMayBeSentFollowsItsUser() {
    ConnectionLogin login = login(HOST);
    assertThat(mayPublish(login, "t")).isFalse();
    assertThat(attempt("ann", "secret", login)).isZero();
    assertThat(mayPublish(login, "t")).isTrue();
    assertThat(mayPublish(login, "other")).isFalse();

    for (User changed :
        List.of(
            ann.with(Policy.NONE),
            new User("ann", "secret", ann.type(), User.Status.DISABLE, ann.policy()),
            new User("ann", "renewed", ann.type(), ann.status(), ann.policy()))) {
      users.follow("ann", changed);
      assertThat(mayPublish(login, "t")).isFalse();
    }
  }

  @Test
  void aWhitelistedHeartbeatStillTellsWhoSignedIt() {
    logins = logins("aclEnable=true\nauthenticationWhitelist=34\nauthorizationWhitelist=34");
    code = RequestCode.HEARTBEAT;
    ConnectionLogin login = login(HOST);

    assertThat(attempt("ann", "secret", login)).isZero();
    assertThat(mayPublish(login, "t")).isTrue();
  }

  private Logins logins(String settings) {
    return new Logins(Fixtures.settings(settings), authenticator);
  }

  private boolean mayPublish(ConnectionLogin login, String topic) {
    return logins.may(login, RequestCode.SEND, BrokerPermissions.sending(topic));
  }

  private static ConnectionLogin login(String address) {
    return new ConnectionLogin(Fixtures.origin(address));
  }

  private void fail(int times, String name, String address) {
    for (int i = 0; i < times; i++) {
      assertThat(attempt(name, "wrong", login(address))).isZero();
    }
  }

  /** How long it must wait to be checked. */
  private Duration attempt(String name, String password, ConnectionLogin login) {
    try {
      return new Gate(Fixtures.BROKER, logins)
          .checkSigner(Signature.sign(new Credentials(name, password), Command.of(code)), login);
    } catch (Refusal refused) {
      assertThat(password).isEqualTo("wrong");
      return Duration.ZERO;
    }
  }
}
