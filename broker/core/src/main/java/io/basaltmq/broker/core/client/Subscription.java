package io.basaltmq.broker.core.client;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import io.basaltmq.broker.core.filter.MessageFilter;
import java.util.List;
import java.util.function.Supplier;

/** What a consumer wants of one topic. */
public final class Subscription {
  /** RocketMQ's form of it, in replies to its tools. */
  public record Description(
      String topic,
      String subString,
      String expressionType,
      long subVersion,
      boolean classFilterMode,
      List<String> tagsSet,
      List<Integer> codeSet) {}

  private final Heartbeat.SubscriptionData data;
  private final Supplier<MessageFilter> filter;

  Subscription(Heartbeat.SubscriptionData data) {
    this.data = data;
    this.filter = Suppliers.memoize(data::filter);
  }

  public long version() {
    return requireNonNullElse(data.subVersion(), 0L);
  }

  public String expression() {
    return Strings.isNullOrEmpty(data.subString()) ? "*" : data.subString();
  }

  /** A filter that cannot be served is refused here, so that it fails its own pulls and no more. */
  public MessageFilter filter() {
    return filter.get();
  }

  public Description describe() {
    String type =
        Strings.isNullOrEmpty(data.expressionType()) ? MessageFilter.BY_TAG : data.expressionType();
    List<String> tags =
        type.equals(MessageFilter.BY_TAG) ? MessageFilter.tagsIn(expression()) : List.of();
    return new Description(
        data.topic(),
        expression(),
        type,
        version(),
        data.classFilterMode(),
        tags,
        tags.stream().map(String::hashCode).toList());
  }
}
