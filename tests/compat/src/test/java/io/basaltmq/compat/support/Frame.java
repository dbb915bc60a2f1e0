package io.basaltmq.compat.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONObject;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** What a server sent, a reply or a request of its own, as RocketMQ's decoder reads it. */
public record Frame(RemotingCommand command) {
  public int code() {
    return command.getCode();
  }

  public String remark() {
    return command.getRemark();
  }

  /** Fails unless the frame has the code. */
  public Frame expect(int code) {
    assertThat(code()).as("the code of %s", this).isEqualTo(code);
    return this;
  }

  public Frame ok() {
    return expect(ResponseCode.SUCCESS);
  }

  public String field(String name) {
    assertThat(command.getExtFields()).as("the fields of %s", this).containsKey(name);
    return command.getExtFields().get(name);
  }

  public long number(String name) {
    return Long.parseLong(field(name));
  }

  /** Where the message that this reply acknowledges lies in the commit log. */
  public long logOffset() {
    String id = field("msgId");
    return Long.parseLong(id.substring(id.length() - 2 * Long.BYTES), 16);
  }

  public byte[] body() {
    return Objects.requireNonNullElse(command.getBody(), new byte[0]);
  }

  public String text() {
    return new String(body(), UTF_8);
  }

  public JSONObject json() {
    return JSON.parseObject(text());
  }

  /** The body as commit-log records, with their bodies inflated. */
  public List<MessageExt> messages() {
    return MessageDecoder.decodes(ByteBuffer.wrap(body()));
  }

  @Override
  public String toString() {
    return "frame " + code() + " \"" + remark() + "\" " + command.getExtFields();
  }
}
