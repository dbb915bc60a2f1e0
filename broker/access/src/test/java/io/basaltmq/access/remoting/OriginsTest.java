package io.basaltmq.access.remoting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import io.basaltmq.access.Authenticator;
import io.basaltmq.access.Users;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.RequestCode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What made-up peers may ask. Nothing here opens a socket. */
class OriginsTest {
  private static final String TRUSTING = "basaltTrustedNetworks=198.51.100.0/24; 2001:db8:1::/48";

  private static final List<Integer> OF_ACCOUNTS =
      List.of(
          RequestCode.CREATE_USER,
          RequestCode.UPDATE_USER,
          RequestCode.DELETE_USER,
          RequestCode.CREATE_POLICY,
          RequestCode.UPDATE_POLICY,
          RequestCode.DELETE_POLICY,
          RequestCode.BACKUP_STATE,
          RequestCode.BACKUP_READ_LOG,
          RequestCode.BACKUP_READ_METADATA);

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, true",
    "::1, true",
    "10.0.0.1, false",
    "198.51.100.7, false",
    "127.0.0.1 10.0.0.1, false",
    "127.0.0.1 127.0.0.1, false",
    "10.0.0.1 127.0.0.1, false"
  })
  void withoutAuthenticationAccountsAreForLoopback(String peer, boolean allowed) {
    for (int code : OF_ACCOUNTS) {
      assertThat(passes(Fixtures.BROKER, TRUSTING, code, peer)).isEqualTo(allowed);
      assertThat(passes(Fixtures.BROKER, TRUSTING + "\naclEnable=true", code, peer)).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "10.255.0.1, true",
    "172.31.0.1, true",
    "192.168.0.1, true",
    "100.64.0.1, true",
    "169.254.0.1, true",
    "fd00::1, true",
    "fe80::1, true",
    "::ffff:10.0.0.1, true",
    "198.51.100.7, true",
    "2001:db8:1::7, true",
    "10.0.0.1 10.0.0.2, true",
    "192.0.2.7, false",
    "172.32.0.1, false",
    "100.128.0.1, false",
    "2001:db8:2::7, false",
    "::ffff:192.0.2.7, false",
    "192.0.2.7 10.0.0.1, false",
    "10.0.0.1 192.0.2.7, false"
  })
  void aPublicPeerIsOnlyAClient(String peer, boolean trusted) {
    Map<PermissionTable, List<Integer>> administering =
        Map.of(
            Fixtures.BROKER,
            List.of(
                RequestCode.UPDATE_BROKER_CONFIG,
                RequestCode.GET_BROKER_CONFIG,
                RequestCode.PUT_TOPIC,
                RequestCode.DELETE_GROUP,
                RequestCode.RESET_OFFSETS,
                RequestCode.CONSUME_DIRECTLY,
                RequestCode.LIST_USERS,
                RequestCode.REPLICATION_TICKET,
                4242),
            PermissionTable.ofNameServer(),
            List.of(RequestCode.REGISTER_BROKER, RequestCode.PUT_KV),
            PermissionTable.ofController(),
            List.of(
                RequestCode.ELECT_MASTER, RequestCode.REPLICA_HEARTBEAT, RequestCode.RAFT_APPEND));
    for (String settings : List.of(TRUSTING, TRUSTING + "\naclEnable=true")) {
      administering.forEach(
          (table, codes) ->
              assertThat(codes).allMatch(code -> passes(table, settings, code, peer) == trusted));
      assertThat(
              List.of(RequestCode.SEND, RequestCode.PULL, RequestCode.HEARTBEAT, RequestCode.POP))
          .allMatch(code -> passes(Fixtures.BROKER, settings, code, peer));
      assertThat(passes(PermissionTable.ofNameServer(), settings, RequestCode.TOPIC_ROUTE, peer))
          .isTrue();
    }
  }

  @Test
  void aNameIsNoNetwork() {
    assertThatThrownBy(() -> Fixtures.settings("basaltTrustedNetworks=localhost"))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("CIDR");
  }

  private static boolean passes(PermissionTable table, String settings, int code, String peer) {
    try {
      new Gate(
              table,
              new Logins(
                  Fixtures.settings(settings),
                  new Authenticator(Users.of(List.of()), Ticker.systemTicker())))
          .checkOrigin(code, Fixtures.origin(peer));
      return true;
    } catch (Refusal refused) {
      return false;
    }
  }
}
