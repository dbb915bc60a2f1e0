package io.basaltmq.broker.core.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.store.rocksdb.SteppedStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** A send made of fields. */
final class FakeSend extends Send {
  String topic;
  String body;
  int reconsumeTimes;
  final List<CompletionStage<?>> waits = new ArrayList<>();
  private final ByteSink properties;

  FakeSend(String topic, String body, Object... pairs) {
    super(SteppedStore.HOST);
    this.topic = topic;
    this.body = body;
    this.properties = SteppedStore.properties(pairs);
  }

  @Override
  protected String topic() {
    return topic;
  }

  @Override
  protected boolean isTo(byte[] name) {
    return topic.equals(new String(name, UTF_8));
  }

  @Override
  protected Template template() {
    return new Template(Names.TEMPLATE_TOPIC, 4, false);
  }

  @Override
  protected int queueId() {
    return 0;
  }

  @Override
  protected int sysFlag() {
    return 0;
  }

  @Override
  protected int flag() {
    return 0;
  }

  @Override
  protected long bornAtMillis() {
    return 1;
  }

  @Override
  protected int reconsumeTimes() {
    return reconsumeTimes;
  }

  @Override
  protected int retriesMaxOr(int ofGroup) {
    return ofGroup;
  }

  @Override
  protected boolean isBatch() {
    return false;
  }

  @Override
  protected ByteBuffer body() {
    return ByteBuffer.wrap(body.getBytes(UTF_8));
  }

  @Override
  protected PropertyCursor properties() {
    return new PropertyCursor().over(properties.array(), 0, properties.size());
  }

  @Override
  protected void retryAfter(CompletionStage<?> stage) {
    waits.add(stage);
  }
}
