package io.basaltmq.broker.core.send;

import io.basaltmq.common.message.Host;
import java.time.Clock;
import java.util.function.Supplier;

/**
 * What the send path takes from the broker's settings.
 *
 * @param storeHost the address in message ids
 */
public record SendSettings(
    Host storeHost,
    String clusterName,
    String brokerName,
    String region,
    boolean traceOn,
    Supplier<Integer> bodyBytesMax,
    Supplier<Integer> brokerPermission,
    Supplier<Boolean> rejectsTransactions,
    Clock clock) {}
