package io.basaltmq.compat.namesrv;

import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Ports;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.UtilAll;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.body.RegisterBrokerBody;

/** A connection that registers as a broker would, with bodies from RocketMQ's own encoder. */
final class FakeBroker {
  final String cluster;
  final String name;
  final String address = Ports.address(Ports.reserve());
  final Wire wire;
  private final long id;
  private final RegisterBrokerBody body = new RegisterBrokerBody();

  FakeBroker(Wire wire, String cluster, String name, long id) {
    this.wire = wire;
    this.cluster = cluster;
    this.name = name;
    this.id = id;
    // Stock takes a registration with one topic for an update, and refuses it as a first one.
    add(new TopicConfig(name));
  }

  FakeBroker add(TopicConfig topic) {
    body.getTopicConfigSerializeWrapper().getTopicConfigTable().put(topic.getTopicName(), topic);
    body.getTopicConfigSerializeWrapper().getDataVersion().nextVersion();
    return this;
  }

  Request registration(boolean compressed) {
    byte[] bytes = body.encode(compressed);
    return identified(RequestCode.REGISTER_BROKER)
        .with("haServerAddr", address)
        .with("compressed", compressed)
        .with("bodyCrc32", UtilAll.crc32(bytes))
        .body(bytes);
  }

  Frame register() {
    return wire.call(registration(false)).ok();
  }

  void unregister() {
    wire.call(identified(RequestCode.UNREGISTER_BROKER)).ok();
  }

  private Request identified(int code) {
    return Request.of(code)
        .with("clusterName", cluster)
        .with("brokerName", name)
        .with("brokerAddr", address)
        .with("brokerId", id);
  }
}
