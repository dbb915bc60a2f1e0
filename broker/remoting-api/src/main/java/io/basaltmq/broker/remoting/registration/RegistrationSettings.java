package io.basaltmq.broker.remoting.registration;

import io.basaltmq.namesrv.protocol.BrokerIdentity;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * What a broker says of itself, and how often.
 *
 * @param zone empty for none
 * @param alwaysAllTopics whether name servers drop the topics that a registration leaves out
 */
public record RegistrationSettings(
    Supplier<BrokerIdentity> identity,
    String replicationAddress,
    Supplier<Integer> brokerPermission,
    Duration period,
    boolean alwaysAllTopics,
    String zone) {}
