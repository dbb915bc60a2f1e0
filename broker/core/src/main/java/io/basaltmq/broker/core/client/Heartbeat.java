package io.basaltmq.broker.core.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.common.refusal.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of a heartbeat, as far as it is used.
 *
 * @param heartbeatFingerprint not zero in the form that may leave the subscriptions out
 */
public record Heartbeat(
    @JsonProperty("clientID") String clientId,
    List<ProducerData> producerDataSet,
    List<ConsumerData> consumerDataSet,
    @Nullable Integer heartbeatFingerprint,
    boolean withoutSub) {

  enum MessageModel {
    BROADCASTING,
    CLUSTERING,
    LITE_SELECTIVE
  }

  public record ProducerData(String groupName) {}

  public record ConsumerData(
      String groupName,
      @Nullable MessageModel messageModel,
      @Nullable String consumeType,
      @Nullable String consumeFromWhere,
      List<SubscriptionData> subscriptionDataSet,
      boolean unitMode) {}

  public record SubscriptionData(
      String topic,
      @Nullable String subString,
      @Nullable String expressionType,
      @Nullable Long subVersion,
      boolean classFilterMode) {

    public MessageFilter filter() {
      if (classFilterMode) {
        throw Refusal.unsupported("class filters");
      }
      return MessageFilter.parse(
          Strings.nullToEmpty(expressionType), Strings.nullToEmpty(subString));
    }
  }

  public int fingerprint() {
    return requireNonNullElse(heartbeatFingerprint, 0);
  }

  boolean omitsSubscriptions() {
    return withoutSub && fingerprint() != 0;
  }
}
