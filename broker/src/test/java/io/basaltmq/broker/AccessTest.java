package io.basaltmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1"})
  void aBrokerThatOthersCanReachSaysWhatIsOpen(String address) {
    InetAddress bound = InetAddresses.forString(address);

    assertThat(Access.exposure(bound, false).orElseThrow())
        .contains(address, "authentication is off");

    assertThat(Access.exposure(bound, true)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "::1"})
  void oneOnLoopbackSaysNothing(String address) {
    assertThat(Access.exposure(InetAddresses.forString(address), false)).isEmpty();
  }
}
