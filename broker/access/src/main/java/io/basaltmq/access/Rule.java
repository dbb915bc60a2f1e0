package io.basaltmq.access;

import java.net.InetAddress;
import java.util.Collections;
import java.util.List;

/**
 * One entry of a user's policy.
 *
 * @param sources the peers that it applies to; empty means all
 */
public record Rule(
    Tier tier,
    Resource resource,
    List<Action> actions,
    List<AddressRange> sources,
    Decision decision) {
  /** RocketMQ's policy type. A default rule counts only where no custom one applies. */
  public enum Tier {
    CUSTOM,
    DEFAULT
  }

  /** In the order of precedence. */
  public enum Decision {
    DENY,
    ALLOW
  }

  boolean appliesTo(Need need, InetAddress peer) {
    return resource.covers(need.resource())
        && (actions.contains(Action.ALL) || !Collections.disjoint(actions, need.actions()))
        && (sources.isEmpty() || sources.stream().anyMatch(range -> range.contains(peer)));
  }

  boolean isAt(Tier otherTier, Resource otherResource) {
    return tier == otherTier && resource.equals(otherResource);
  }
}
