package io.basaltmq.broker.client;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;

/** What a consumer wants of one topic. */
public final class Subscription {
  private final Heartbeat.SubscriptionData data;
  private final Supplier<TagFilter> filter;

  Subscription(Heartbeat.SubscriptionData data) {
    this.data = data;
    this.filter = Suppliers.memoize(data::filter);
  }

  public long version() {
    return requireNonNullElse(data.subVersion(), 0L);
  }

  /** A filter that cannot be served is refused here, so that it fails its own pulls and no more. */
  public TagFilter filter() {
    return filter.get();
  }
}
