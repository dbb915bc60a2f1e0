package io.basaltmq.access;

import io.basaltmq.common.refusal.Refusal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's policy in RocketMQ's JSON. */
public record PolicyForm(@Nullable String subject, List<Part> policies) {
  public static final String SUBJECT_PREFIX = "User:";

  /** The rules of one tier. */
  public record Part(@Nullable String policyType, List<Entry> entries) {}

  /** One rule. */
  public record Entry(
      String resource, List<String> actions, List<String> sourceIps, String decision) {}

  public static PolicyForm of(String user, Policy policy) {
    List<Part> parts = new ArrayList<>();
    for (Rule.Tier tier : Rule.Tier.values()) {
      List<Entry> entries =
          policy.rules().stream()
              .filter(rule -> rule.tier() == tier)
              .map(PolicyForm::entry)
              .toList();
      if (!entries.isEmpty()) {
        parts.add(new Part(WireEnums.of(tier), entries));
      }
    }
    return new PolicyForm(SUBJECT_PREFIX + user, parts);
  }

  /** Refuses any word that it does not know: a denial must not be dropped in silence. */
  public Policy toPolicy() {
    return new Policy(
        policies.stream()
            .flatMap(part -> part.entries.stream().map(entry -> rule(tier(part.policyType), entry)))
            .toList());
  }

  /** For new rules. Those that RocketMQ has stored keep their meaning: up to the first star. */
  void requireStarsLast() {
    for (Entry entry : policies.stream().flatMap(part -> part.entries.stream()).toList()) {
      int star = entry.resource.indexOf('*');
      if (star >= 0 && star < entry.resource.length() - 1) {
        throw Refusal.invalid("resource: * may only end a name, found \"%s\"", entry.resource);
      }
    }
  }

  public static Rule.Tier tier(@Nullable String policyType) {
    return policyType == null || policyType.isBlank()
        ? Rule.Tier.CUSTOM
        : WireEnums.parse(Rule.Tier.class, policyType, "policy type");
  }

  private static Entry entry(Rule rule) {
    return new Entry(
        rule.resource().toString(),
        rule.actions().stream().map(WireEnums::of).toList(),
        rule.sources().stream().map(AddressRange::text).toList(),
        WireEnums.of(rule.decision()));
  }

  private static Rule rule(Rule.Tier tier, Entry entry) {
    if (entry.actions.isEmpty()) {
      throw Refusal.invalid("the rule for %s names no action", entry.resource);
    }
    return new Rule(
        tier,
        Resource.parse(entry.resource),
        entry.actions.stream().map(word -> WireEnums.parse(Action.class, word, "action")).toList(),
        entry.sourceIps.stream().map(AddressRange::parse).toList(),
        WireEnums.parse(Rule.Decision.class, entry.decision, "decision"));
  }
}
