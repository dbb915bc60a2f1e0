package io.basaltmq.compat.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VersionIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void theClientIsTheOneThatThisRunNames() {
    assertThat(MQVersion.getVersionDesc(MQVersion.CURRENT_VERSION))
        .isEqualTo("V" + System.getProperty("compat.client").replace('.', '_'));
  }

  @Test
  void bothServersReportVersion550() {
    MessageQueue queue = rig.queue();

    Frame fromBroker = rig.broker().call(Requests.send(queue, "hello")).ok();
    Frame fromNameServer = rig.nameServer().route(queue.getTopic()).ok();

    assertThat(fromBroker.command().getVersion()).isEqualTo(513);
    assertThat(fromNameServer.command().getVersion()).isEqualTo(513);
  }
}
