package io.basaltmq.compat.support;

import java.util.Properties;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** Reads and updates a server's config on the wire, where a reply's remark can be seen. */
public record Configs(Wire wire, int getCode, int updateCode) {
  public static Configs ofBroker(Wire wire) {
    return new Configs(wire, RequestCode.GET_BROKER_CONFIG, RequestCode.UPDATE_BROKER_CONFIG);
  }

  public static Configs ofNameServer(Wire wire) {
    return new Configs(wire, RequestCode.GET_NAMESRV_CONFIG, RequestCode.UPDATE_NAMESRV_CONFIG);
  }

  /** One update, of lines such as {@code key=value}. */
  public Frame update(String... lines) {
    return wire.call(Request.of(updateCode).body(String.join("\n", lines)));
  }

  public Properties read() {
    return MixAll.string2Properties(wire.call(Request.of(getCode)).ok().text());
  }
}
