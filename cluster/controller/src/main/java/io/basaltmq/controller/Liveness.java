package io.basaltmq.controller;

import com.google.common.base.Ticker;
import io.basaltmq.controller.protocol.BrokerHeartbeat;
import io.basaltmq.controller.protocol.ReplicaGroup;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** What the leader has heard of the brokers since it began to lead. For one thread. */
final class Liveness {
  /** Time for the brokers to find a new leader. Until then, silence means nothing. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private record Heard(
      BrokerHeartbeat heartbeat, long firstNanos, long atNanos, BooleanSupplier connected) {}

  private final Ticker ticker;
  private final Map<String, Heard> byToken = new HashMap<>();
  private long beganNanos;

  Liveness(Ticker ticker) {
    this.ticker = ticker;
    this.beganNanos = ticker.read();
  }

  void hear(BrokerHeartbeat heartbeat, BooleanSupplier connected) {
    long now = ticker.read();
    Heard before = byToken.get(heartbeat.token());
    byToken.put(
        heartbeat.token(),
        new Heard(heartbeat, before == null ? now : before.firstNanos, now, connected));
  }

  /** The last heartbeat of a replica that is connected and has not been silent for too long. */
  Optional<BrokerHeartbeat> ofLiving(ReplicaGroup.Replica replica) {
    return Optional.ofNullable(byToken.get(replica.token()))
        .filter(this::lives)
        .map(Heard::heartbeat);
  }

  /** Whether it is known not to live, which is more than not being known to. */
  boolean isDead(ReplicaGroup.Replica replica) {
    Heard heard = byToken.get(replica.token());
    return heard == null ? hasLedLongEnough() : !lives(heard);
  }

  /** Whether every running broker has had time to find this leader. */
  boolean hasLedLongEnough() {
    return isGraceOver(beganNanos);
  }

  /** Whether the others have had time to speak since the first of this group did. */
  boolean hasHeardAll(ReplicaGroup group) {
    return group.replicas().stream()
        .map(replica -> byToken.get(replica.token()))
        .anyMatch(heard -> heard != null && isGraceOver(heard.firstNanos));
  }

  /** This controller has not been listening for a while, which is no fault of the brokers. */
  void excuse(long deafNanos) {
    if (ticker.read() - deafNanos - beganNanos < GRACE.toNanos()) {
      beganNanos += deafNanos;
    }
    byToken.replaceAll(
        (token, heard) ->
            new Heard(
                heard.heartbeat,
                Math.min(ticker.read(), heard.firstNanos + deafNanos),
                Math.min(ticker.read(), heard.atNanos + deafNanos),
                heard.connected));
  }

  void forget(ReplicaGroup.Replica replica) {
    byToken.remove(replica.token());
  }

  private boolean isGraceOver(long sinceNanos) {
    return ticker.read() - sinceNanos >= GRACE.toNanos();
  }

  private boolean lives(Heard heard) {
    return heard.connected.getAsBoolean()
        && TimeUnit.NANOSECONDS.toMillis(ticker.read() - heard.atNanos)
            < heard.heartbeat.timeoutMillis();
  }
}
