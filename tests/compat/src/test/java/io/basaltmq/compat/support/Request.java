package io.basaltmq.compat.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.SerializeType;

/** A request with any fields at all. RocketMQ's own encoder turns it into bytes. */
public final class Request {
  private final Map<String, String> fields = new LinkedHashMap<>();
  private int code;
  private byte[] body;
  private SerializeType codec = SerializeType.JSON;
  private int version = MQVersion.CURRENT_VERSION;
  private boolean oneWay;

  private Request(int code) {
    this.code = code;
  }

  public static Request of(int code) {
    return new Request(code);
  }

  public Request code(int otherCode) {
    code = otherCode;
    return this;
  }

  public Request with(String field, Object value) {
    fields.put(field, String.valueOf(value));
    return this;
  }

  /** Sets {@code topic} and {@code queueId}. */
  public Request on(MessageQueue queue) {
    return with("topic", queue.getTopic()).with("queueId", queue.getQueueId());
  }

  public Request without(String field) {
    assertThat(fields.remove(field)).as("the field %s", field).isNotNull();
    return this;
  }

  public Request body(byte[] bytes) {
    body = bytes;
    return this;
  }

  public Request body(String text) {
    return body(text.getBytes(UTF_8));
  }

  public Request codec(SerializeType headerCodec) {
    codec = headerCodec;
    return this;
  }

  public Request version(int ordinal) {
    version = ordinal;
    return this;
  }

  public Request oneWay() {
    oneWay = true;
    return this;
  }

  /** The whole frame, with its length. */
  public byte[] encode(int opaque) {
    return encode(opaque, null);
  }

  /** The same, signed unless the hook is null. */
  public byte[] encode(int opaque, RPCHook signer) {
    RemotingCommand command = RemotingCommand.createRequestCommand(code, null);
    fields.forEach(command::addExtField);
    command.setBody(body);
    command.setOpaque(opaque);
    command.setVersion(version);
    command.setSerializeTypeCurrentRPC(codec);
    if (oneWay) {
      command.markOnewayRPC();
    }
    if (signer != null) {
      signer.doBeforeRequest("", command);
    }
    ByteBuffer encoded = command.encode();
    byte[] frame = new byte[encoded.remaining()];
    encoded.get(frame);
    return frame;
  }

  @Override
  public String toString() {
    return "request " + code + " " + fields;
  }
}
