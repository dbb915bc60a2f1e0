package io.basaltmq.compat.workload;

import io.basaltmq.compat.support.BrokerApi;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Several workloads at once, each under the name that its counts get. The first sets the pace of a
 * trial.
 */
public final class Blend implements Workload {
  private final Map<String, Workload> parts = new LinkedHashMap<>();
  private final List<Actor> actors = new ArrayList<>();

  /** Adds a workload that paces itself. */
  public Blend with(String name, Workload part) {
    parts.put(name, part);
    actors.addAll(part.actors());
    return this;
  }

  /** Adds a workload, each of whose actors takes at most so many steps a second. */
  public Blend with(String name, Workload part, double perSecond) {
    parts.put(name, part);
    part.actors().forEach(actor -> actors.add(actor.paced(perSecond)));
    return this;
  }

  /** Adds an actor to whom nothing is promised. */
  public Blend with(Actor bystander) {
    actors.add(bystander);
    return this;
  }

  @Override
  public List<Actor> actors() {
    return actors;
  }

  @Override
  public int acknowledged() {
    return parts.values().iterator().next().acknowledged();
  }

  @Override
  public long neededFrom() {
    return parts.values().stream().mapToLong(Workload::neededFrom).min().orElseThrow();
  }

  @Override
  public void settle(BrokerApi broker) {
    parts.values().forEach(part -> part.settle(broker));
  }

  @Override
  public Tally check(Follower seen) {
    var tally = new Tally();
    parts.forEach((name, part) -> tally.include(name, part.check(seen)));
    return tally;
  }
}
