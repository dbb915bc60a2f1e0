package io.basaltmq.compat.support;

import io.basaltmq.harness.Server;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;

/** RocketMQ's admin client. Apart from {@link Clients}, since the old client's run lacks it. */
public final class Admins {
  private Admins() {}

  public static DefaultMQAdminExt start(Rig rig, Server nameServer) throws MQClientException {
    var admin = new DefaultMQAdminExt(Names.unique("admins"), Patience.LIMIT_MILLIS);
    rig.clients(nameServer).configure(admin);
    rig.own(admin::shutdown);
    admin.start();
    return admin;
  }

  public static DefaultMQAdminExt start(Rig rig) throws MQClientException {
    return start(rig, rig.cluster().nameServer());
  }
}
