package io.basaltmq.broker.core.pull;

import io.basaltmq.broker.core.metadata.GroupConfig;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/**
 * What pulls take from the broker's settings.
 *
 * @param holdMillis how long a pull is held, given how long it asks to be
 * @param leftToMaster whether this is a slave that serves no pulls for now
 * @param correctsOffsets whether a consumer whose offset is outside its queue is moved
 */
public record PullSettings(
    Supplier<Integer> countMax,
    Supplier<Integer> bytesMax,
    LongUnaryOperator holdMillis,
    Supplier<Integer> brokerPermission,
    Supplier<Boolean> propertyFilters,
    BooleanSupplier leftToMaster,
    BooleanSupplier correctsOffsets,
    BrokerChoice nextBroker) {
  /** Which broker of the set a consumer should pull from next. */
  @FunctionalInterface
  public interface BrokerChoice {
    long idFor(GroupConfig group, long logBytesBehind);
  }
}
