package io.basaltmq.takeover;

import com.google.common.collect.Sets;
import io.basaltmq.store.file.inspect.Headway;
import io.basaltmq.store.file.log.LogFiles;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What a takeover carries over.
 *
 * @param delayed messages that wait by delay level, consumers' retries among them
 * @param omissions what is left behind, a line for each kind
 */
public record Findings(
    int topics,
    int groups,
    long offsets,
    long messages,
    long timers,
    long delayed,
    long transactions,
    List<String> omissions) {
  /** Reads the whole log, and changes nothing. Damage is added to {@code obstacles}. */
  public static Findings foresee(
      StockStore store,
      LogFiles log,
      BrokersTopics brokers,
      Consumer<String> obstacles,
      Headway headway)
      throws IOException {
    Set<String> topics =
        Set.copyOf(
            Sets.filter(
                store.tables().topicConfigTable().keySet(), name -> !brokers.includes(name)));
    Survey survey = Survey.of(log, store.knownDurable(), ours -> false, ours -> false, headway);
    survey.damage.forEach(damage -> obstacles.accept(damage.toString()));
    var plan = new TopicPlan(store.layout(), topics, brokers, survey, store.queues());
    var pending = new PendingRecords(survey, plan::takes);
    pending.visit(log, new PendingRecords.Visitor() {});
    long offsets =
        store.tables().offsetTable().keySet().stream()
            .filter(owner -> plan.takes(owner.substring(0, Math.max(0, owner.indexOf('@')))))
            .count();
    return pending.findings(
        topics.size() + plan.restored.size(),
        store.tables().subscriptionGroupTable().size(),
        offsets);
  }

  public String describe() {
    return String.format(
        Locale.ROOT,
        "%,d topics, %,d groups, %,d consumer offsets, %,d messages, %,d timers, %,d delayed and retried messages, and %,d open transactions",
        topics,
        groups,
        offsets,
        messages,
        timers,
        delayed,
        transactions);
  }
}
