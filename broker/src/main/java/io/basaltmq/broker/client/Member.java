package io.basaltmq.broker.client;

import java.util.Map;

/**
 * One consumer of a group, as of its last heartbeat.
 *
 * @param fingerprint of the heartbeat that brought the subscriptions, or 0
 */
public record Member(
    String clientId,
    boolean broadcasting,
    Map<String, Subscription> subscriptions,
    int fingerprint,
    long heardAtNanos) {}
