package io.basaltmq.broker.core.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import java.util.Set;

/**
 * A consumer's reply to a request message, with all that its requester is told of how it was sent.
 *
 * @param queueId below 0 if the consumer has no preference
 */
@SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
public record Reply(
    String producerGroup,
    String topic,
    Send.Template template,
    int queueId,
    int sysFlag,
    int flag,
    long bornAtMillis,
    Host bornHost,
    int reconsumeTimes,
    String properties,
    byte[] body) {
  PropertyCursor cursor() {
    byte[] text = properties.getBytes(UTF_8);
    return new PropertyCursor().over(text, 0, text.length);
  }

  /** The properties as the requester gets them. */
  public String propertiesPushedAt(long millis) {
    var pushed = new ByteSink(512);
    cursor().copyRestExcept(Set.of(Property.REPLY_PUSHED_AT), pushed);
    Property.REPLY_PUSHED_AT.write(millis, pushed);
    return new String(pushed.toArray(), UTF_8);
  }
}
