package io.basaltmq.compat.mqadmin;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class UserCommandsIT {
  @RegisterExtension final Rig rig = Rig.guarded();
  @RegisterExtension final Site open = Site.shared();

  private final Login ann = new Login(Names.unique("ann"), "first-hush");
  private final String subject = "User:" + ann.name();

  @Test
  void aUserIsCreatedChangedAndDeleted() {
    mqadmin("createUser -b {} -u {} -p {}", address(), ann.name(), ann.password());
    assertThat(mqadmin("getUser -b {} -u {}", address(), ann.name()).after(ann.name()))
        .isEqualTo("first-hush Normal enable");

    mqadmin("updateUser -b {} -u {} -p second-hush", address(), ann.name());
    mqadmin("updateUser -b {} -u {} -t Super", address(), ann.name());
    BrokerApi renewed = new Login(ann.name(), "second-hush").on(rig, rig.cluster().broker());
    renewed.call(Requests.createTopic(Names.unique("topic"), 1)).ok();
    ann.on(rig, rig.cluster().broker())
        .call(Requests.createTopic("refused", 1))
        .expect(ResponseCode.NO_PERMISSION);

    mqadmin("updateUser -b {} -u {} -s disable", address(), ann.name());
    renewed.call(Requests.createTopic("refused", 1)).expect(ResponseCode.NO_PERMISSION);
    Output listed = mqadmin("listUser -b {} -f {}", address(), ann.name());
    assertThat(listed.after(ann.name())).isEqualTo("second-hush Super disable");
    assertThat(listed.text()).doesNotContain(Login.ROOT.password());

    mqadmin("deleteUser -b {} -u {}", address(), ann.name());
    assertThat(mqadmin("listUser -b {}", address()).text())
        .contains("root")
        .doesNotContain(ann.name());
  }

  @Test
  void aPolicyIsCreatedChangedAndDeleted() {
    MessageQueue queue = Login.ROOT.on(rig, rig.cluster().broker()).createQueue();
    String topic = "Topic:" + queue.getTopic();
    BrokerApi user = ann.on(rig, rig.cluster().broker());
    mqadmin("createUser -b {} -u {} -p {}", address(), ann.name(), ann.password());

    mqadmin(
        "createAcl -b {} -s {} -r {} -a Pub,Sub -d Allow -i 127.0.0.0/8",
        address(),
        subject,
        topic + ",Group:g*");
    user.call(Requests.send(queue, "allowed")).ok();
    assertThat(mqadmin("getAcl -b {} -s {}", address(), subject).text())
        .contains(topic, "Group:g*", "Pub", "127.0.0.0/8", "Allow");

    mqadmin(
        "updateAcl -b {} -s {} -r {} -a Pub -d Allow -i 192.0.2.0/24", address(), subject, topic);
    user.call(Requests.send(queue, "from elsewhere")).expect(ResponseCode.NO_PERMISSION);

    mqadmin("deleteAcl -b {} -s {} -r {}", address(), subject, topic);
    assertThat(mqadmin("listAcl -b {} -s {}", address(), subject).text())
        .contains("Group:g*")
        .doesNotContain(topic);
    mqadmin("deleteAcl -b {} -s {}", address(), subject);
    assertThat(mqadmin("listAcl -b {}", address()).text()).doesNotContain(subject);
  }

  @Test
  @Differs("Stock keeps no users unless a provider is configured.")
  void bothAreCopiedToABrokerThatIsStillOpen() {
    mqadmin("createUser -b {} -u {} -p {} -t Super", address(), ann.name(), ann.password());
    mqadmin("createAcl -b {} -s {} -r Topic:copied -a Pub -d Deny", address(), subject);

    mqadmin("copyUser -f {} -t {} -u {}", address(), open.address(), ann.name());
    mqadmin("copyAcl -f {} -t {} -s {}", address(), open.address(), subject);

    Request get = Request.of(RequestCode.AUTH_GET_USER).with("username", ann.name());
    assertThat(ann.on(rig, open.cluster().broker()).call(get).ok().text()).contains(ann.password());
    assertThat(open.broker().call(get).ok().text())
        .contains(ann.name())
        .doesNotContain(ann.password());
    assertThat(open.mqadmin("getAcl -b {} -s {}", open.address(), subject).text())
        .contains("Topic:copied", "Deny");
  }

  private String address() {
    return rig.cluster().broker().address();
  }

  private Output mqadmin(String template, Object... values) {
    return Mqadmin.run(
            rig.cluster().nameServer(),
            Mqadmin.words(template, values),
            printed -> false,
            Login.ROOT.hook())
        .ok();
  }
}
