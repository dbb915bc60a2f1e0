package io.basaltmq.compat.support;

import com.alibaba.fastjson.JSON;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** A user of a guarded broker. */
public record Login(String name, String password) {
  public static final Login ROOT = new Login("root", "root-hush");
  public static final Login INNER = new Login("inner", "inner-hush");

  /** What guards either kind of server. */
  public static final Map<String, ?> GUARD =
      Map.of(
          "authenticationEnabled",
          true,
          "authorizationEnabled",
          true,
          "initAuthenticationUser",
          "{\"username\":\"root\",\"password\":\"root-hush\"}",
          "innerClientAuthenticationCredentials",
          "{\"accessKey\":\"inner\",\"secretKey\":\"inner-hush\"}");

  /** The same, with the classes that RocketMQ's broker needs. */
  public static ServerSpec guarded(ServerSpec broker) {
    String in = "org.apache.rocketmq.auth.";
    return broker
        .with(GUARD)
        .with(
            "authenticationProvider", in + "authentication.provider.DefaultAuthenticationProvider")
        .with(
            "authenticationMetadataProvider",
            in + "authentication.provider.LocalAuthenticationMetadataProvider")
        .with("authorizationProvider", in + "authorization.provider.DefaultAuthorizationProvider")
        .with(
            "authorizationMetadataProvider",
            in + "authorization.provider.LocalAuthorizationMetadataProvider");
  }

  /** A new normal user, who may do nothing yet. */
  public static Login create(BrokerApi admin) {
    var login = new Login(Names.unique("user"), Names.unique("hush"));
    admin
        .call(
            Request.of(RequestCode.AUTH_CREATE_USER)
                .with("username", login.name)
                .body(JSON.toJSONString(Map.of("password", login.password))))
        .ok();
    return login;
  }

  public void allow(BrokerApi admin, String resource, String action) {
    rule(admin, Map.of("resource", resource, "actions", List.of(action), "decision", "Allow"));
  }

  public void rule(BrokerApi admin, Map<String, ?> entry) {
    Map<String, ?> acl =
        Map.of("subject", "User:" + name, "policies", List.of(Map.of("entries", List.of(entry))));
    admin
        .call(
            Request.of(RequestCode.AUTH_CREATE_ACL)
                .with("subject", "User:" + name)
                .body(JSON.toJSONString(acl)))
        .ok();
  }

  public RPCHook hook() {
    return new AclClientRPCHook(new SessionCredentials(name, password));
  }

  /** A new connection, whose requests this user signs. */
  public BrokerApi on(Rig rig, Server server) {
    Wire wire = rig.connect(server);
    wire.signWith(hook());
    return new BrokerApi(wire);
  }
}
