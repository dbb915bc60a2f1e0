package io.basaltmq.broker.remoting.send;

import io.basaltmq.broker.core.send.Send;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Connection;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletionStage;

/** A connection's current send, read in place from its frame. */
final class FrameSend extends Send {
  private final Connection connection;
  private final PropertyCursor cursor;
  private Frame frame;
  private SendFields fields;

  FrameSend(Connection connection, PropertyCursor cursor, Frame first) {
    super(new Host(connection.peer()));
    this.connection = connection;
    this.cursor = cursor;
    this.frame = first;
    this.fields = SendFields.of(first);
  }

  void pointAt(Frame request) {
    frame = request;
    fields = SendFields.of(request);
  }

  @Override
  protected String topic() {
    return frame.string(fields.topic());
  }

  @Override
  protected boolean isTo(byte[] topic) {
    return frame.fieldEquals(fields.topic(), topic);
  }

  @Override
  protected Template template() {
    return new Template(
        frame.stringOr(fields.template(), ""),
        frame.intOr(fields.templateQueues(), 0),
        frame.isTrue(fields.unitMode()));
  }

  @Override
  protected int queueId() {
    return frame.intValue(fields.queueId());
  }

  @Override
  protected int sysFlag() {
    return frame.intValue(fields.sysFlag());
  }

  @Override
  protected int flag() {
    return frame.intValue(fields.flag());
  }

  @Override
  protected long bornAtMillis() {
    return frame.longValue(fields.bornAt());
  }

  @Override
  protected int reconsumeTimes() {
    return frame.intOr(fields.reconsumeTimes(), 0);
  }

  @Override
  protected int retriesMaxOr(int ofGroup) {
    return frame.intOr(fields.maxReconsumeTimes(), ofGroup);
  }

  @Override
  protected boolean isBatch() {
    return frame.code() == RequestCode.SEND_BATCH || frame.isTrue(fields.batch());
  }

  @Override
  protected ByteBuffer body() {
    return frame.body();
  }

  @Override
  protected PropertyCursor properties() {
    return frame.properties(fields.properties(), cursor);
  }

  @Override
  protected void retryAfter(CompletionStage<?> stage) {
    connection.retryAfter(stage);
  }
}
