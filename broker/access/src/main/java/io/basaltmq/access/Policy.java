package io.basaltmq.access;

import java.net.InetAddress;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A user's rules. What no rule allows is denied. */
public record Policy(List<Rule> rules) {
  public static final Policy NONE = new Policy(List.of());

  private static final Comparator<Rule> PRECEDENCE =
      Comparator.comparing(Rule::tier)
          .thenComparingInt(rule -> -rule.resource().precision())
          .thenComparing(Rule::decision);

  public boolean allows(Need need, InetAddress peer) {
    return rules.stream()
        .filter(rule -> rule.appliesTo(need, peer))
        .min(PRECEDENCE)
        .filter(rule -> rule.decision() == Rule.Decision.ALLOW)
        .isPresent();
  }

  /** With these rules, which replace those of the same tier and resource. */
  public Policy with(Policy newer) {
    Policy kept = this;
    for (Rule rule : newer.rules) {
      kept = kept.without(rule.tier(), rule.resource());
    }
    return new Policy(Stream.concat(kept.rules.stream(), newer.rules.stream()).toList());
  }

  Policy without(Rule.Tier tier, Resource resource) {
    return keeping(rule -> !rule.isAt(tier, resource));
  }

  public Policy keeping(Predicate<Rule> wanted) {
    return new Policy(rules.stream().filter(wanted).toList());
  }
}
