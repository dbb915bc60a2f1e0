package io.basaltmq.broker.core.metadata;

import com.google.common.collect.Iterables;
import io.basaltmq.access.Users;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.file.retention.Carrier;
import io.basaltmq.store.file.view.Marker;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * States again the topics, groups and users whose markers are about to expire, so that a new slave
 * learns all of them from the log.
 */
public final class MetadataCarrier implements Carrier {
  private static final int ENTRIES_PER_READ = 256;

  private final MessageStore store;
  private final Topics topics;
  private final Groups groups;

  private final Users users;
  private final Executor executor;

  public MetadataCarrier(
      MessageStore store, Topics topics, Groups groups, Users users, Executor executor) {
    this.store = store;
    this.topics = topics;
    this.groups = groups;
    this.users = users;
    this.executor = executor;
  }

  @Override
  public CompletableFuture<?> carryFromBelow(long floor) {
    return CompletableFuture.completedFuture(floor).thenAcceptAsync(this::carry, executor);
  }

  private void carry(long floor) {
    Set<String> topicNames = new HashSet<>();
    Set<String> groupNames = new HashSet<>();
    Set<String> userNames = new HashSet<>();
    forEachMarkerBelow(
        floor,
        marker -> {
          switch (marker.kind()) {
            case TOPIC_CREATED, TOPIC_UPDATED -> topicNames.add(marker.subject());
            case GROUP_PUT -> groupNames.add(marker.subject());
            case USER_PUT -> userNames.add(marker.subject());
            default -> {}
          }
        });
    Iterables.partition(topicNames, MetadataLog.MARKERS_PER_BATCH).forEach(topics::restate);
    Iterables.partition(groupNames, MetadataLog.MARKERS_PER_BATCH).forEach(groups::restate);
    userNames.forEach(users::restate);
  }

  private void forEachMarkerBelow(long floor, Consumer<Marker> visitor) {
    LiveQueue queue = store.markers().queue();
    var entries = new QueueEntries(ENTRIES_PER_READ);
    try (LogReader reader = store.log().reader()) {
      for (long offset = queue.minOffset(); ; offset += entries.count()) {
        queue.read(offset, ENTRIES_PER_READ, entries);
        for (int i = 0; i < entries.count() && entries.logOffset(i) < floor; i++) {
          Optional.ofNullable(reader.readIfWhole(entries.logOffset(i)))
              .map(Marker::in)
              .ifPresent(visitor);
        }
        if (entries.count() == 0 || entries.logOffset(entries.count() - 1) >= floor) {
          return;
        }
      }
    }
  }
}
