package io.basaltmq.remoting.protocol;

import io.basaltmq.common.config.ValueType;
import io.basaltmq.common.lifecycle.StartupException;

/** The two encodings of a header. Both are always read. */
public enum HeaderCodec {
  JSON,
  /** The binary form. */
  ROCKETMQ;

  /** The codec that this process writes, chosen as RocketMQ chooses it. */
  public static HeaderCodec configured() {
    String name =
        System.getProperty("rocketmq.serialize.type", System.getenv("ROCKETMQ_SERIALIZE_TYPE"));
    try {
      return name == null || name.isBlank()
          ? JSON
          : ValueType.choice(HeaderCodec.class).parser().apply(name.strip());
    } catch (IllegalArgumentException e) {
      throw new StartupException(
          "rocketmq.serialize.type: expected JSON or ROCKETMQ, found \"" + name + "\"", e);
    }
  }
}
