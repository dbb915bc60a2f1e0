package io.basaltmq.compat.access;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.apache.rocketmq.remoting.protocol.ResponseCode.NO_PERMISSION;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Server;
import java.time.Duration;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
@Differs("Stock answers any number of guesses at once.")
class FailedLoginsIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void guessesAreLoggedAndSlowedOverNewConnectionsAndHoldUpNobodyElse() {
    Server server = rig.start(Login.guarded(Specs.broker()).with("basaltEventLoops", 1));
    Request request = Request.of(RequestCode.GET_BROKER_CONFIG);
    BrokerApi proven = Login.ROOT.on(rig, server);
    proven.call(request).ok();

    long begun = System.nanoTime();
    for (int guess = 0; guess < 13; guess++) {
      new Login("root", "guess" + guess).on(rig, server).call(request).expect(NO_PERMISSION);
      proven.call(request).ok();
    }
    Login.ROOT.on(rig, server).call(request).ok();

    assertThat(Duration.ofNanos(System.nanoTime() - begun)).isGreaterThan(Duration.ofSeconds(3));
    eventually(
        () ->
            assertThat(ServerLogs.ofBroker(server))
                .contains("A login as \"root\" from 127.0.0.1 has failed")
                .doesNotContain("guess"));
  }
}
