package io.basaltmq.migration;

import com.google.common.collect.Sets;
import io.basaltmq.store.file.inspect.ProgressListener;
import io.basaltmq.store.file.log.LogFiles;
import java.io.IOException;
import java.util.Set;
import java.util.function.Consumer;

/** Finds what an {@link Import} would carry over, and changes nothing. */
public final class DryRun {
  private DryRun() {}

  /** Reads the whole log. Damage is added to {@code obstacles}. */
  public static Findings run(
      StockStore store,
      LogFiles log,
      BrokersTopics brokers,
      Consumer<String> obstacles,
      ProgressListener onProgress)
      throws IOException {
    Set<String> topics =
        Set.copyOf(
            Sets.filter(
                store.tables().topicConfigTable().keySet(), name -> !brokers.includes(name)));
    LogScan survey =
        LogScan.of(log, store.knownDurable(), ours -> false, ours -> false, onProgress);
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
}
