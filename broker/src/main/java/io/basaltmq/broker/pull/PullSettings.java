package io.basaltmq.broker.pull;

import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/**
 * What pulls take from the broker's settings.
 *
 * @param holdMillis how long a pull is held, given how long it asks to be
 */
public record PullSettings(
    Supplier<Integer> countMax,
    Supplier<Integer> bytesMax,
    LongUnaryOperator holdMillis,
    Supplier<Integer> brokerPermission,
    Supplier<Boolean> propertyFilters) {}
