package io.basaltmq.transaction;

import com.google.common.collect.Sets;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.store.file.queue.LiveQueue;
import java.util.Set;

/** Turns a transactional message into its half message. For one thread. */
public final class Halves {
  /**
   * More than a carry, a commit or the timer that it sets adds to the half message's properties.
   */
  private static final int LATER_PROPERTY_BYTES = 320;

  /** A message that is sent again still has these from its last transaction. */
  private static final Set<Property> REWRITTEN =
      Sets.immutableEnumSet(
          Property.REAL_TOPIC,
          Property.REAL_QUEUE_ID,
          Property.PRODUCER_GROUP,
          Property.TRANSACTION_ID,
          Property.CHECK_TIMES,
          Property.TRANSACTION_STATE);

  private final LiveQueue halfQueue;
  private final PropertyCursor cursor = new PropertyCursor();
  private final ByteSink rewritten = new ByteSink(512);

  Halves(LiveQueue halfQueue) {
    this.halfQueue = halfQueue;
  }

  /** Where the record of a half message goes. */
  public LiveQueue halfQueue() {
    return halfQueue;
  }

  /**
   * Changes the message's envelope and properties into those of its half message.
   *
   * @return false if the properties leave no room for that, and nothing was changed
   */
  public boolean apply(Envelope envelope, ByteSink properties, byte[] group, byte[] uniqueKey) {
    rewritten.truncate(0);
    cursor.over(properties.array(), 0, properties.size()).copyRestExcept(REWRITTEN, rewritten);
    Property.PRODUCER_GROUP.write(group, rewritten);
    Property.TRANSACTION_ID.write(uniqueKey, rewritten);
    Property.REAL_TOPIC.write(envelope.topic, rewritten);
    Property.REAL_QUEUE_ID.write(envelope.queueId, rewritten);
    if (rewritten.size() + LATER_PROPERTY_BYTES > RecordEncoder.PROPERTIES_BYTES_MAX) {
      return false;
    }
    properties.truncate(0);
    properties.put(rewritten.array(), 0, rewritten.size());
    envelope.topic = TransactionRecords.HALF_TOPIC_BYTES;
    envelope.queueId = halfQueue.id();
    envelope.link = Link.HALF.to(0);
    return true;
  }
}
