package io.basaltmq.transaction;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.RateLimiter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.common.message.SysFlag;
import io.basaltmq.store.file.pending.Destinations;
import io.basaltmq.store.file.pending.Proposer;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.timer.Delays;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Proposes the record of each change to a transaction, and keeps the ledger in step with it. */
final class TransactionChanges {
  private static final Logger logger = LoggerFactory.getLogger(TransactionChanges.class);
  private static final Set<Property> RESTATED =
      Sets.immutableEnumSet(Property.TRANSACTION_STATE, Property.CHECK_TIMES);
  private static final Set<Property> NOT_DELIVERED =
      Sets.immutableEnumSet(
          Property.TRANSACTION_STATE,
          Property.CHECK_TIMES,
          Property.REAL_TOPIC,
          Property.REAL_QUEUE_ID);

  private final TransactionStates states;
  private final Proposer proposer;
  private final Destinations destinations;
  private final LiveQueue halfQueue;
  private final Delays delays;
  private final ByteSink properties = new ByteSink(512);
  private final RateLimiter dropWarnings = RateLimiter.create(0.1);

  TransactionChanges(
      TransactionStates states,
      Proposer proposer,
      Destinations destinations,
      LiveQueue halfQueue,
      Delays delays) {
    this.states = states;
    this.proposer = proposer;
    this.destinations = destinations;
    this.halfQueue = halfQueue;
    this.delays = delays;
  }

  /** Where it goes on commit, or null if its topic has been deleted. */
  @Nullable LiveQueue destinationOf(Transaction transaction, MessageRecord record) {
    PropertyCursor pair = record.properties();
    verify(pair.find(Property.REAL_QUEUE_ID), "transaction %s names no queue", transaction.id());
    return destinations.find(transaction.topic(), (int) pair.longValue(), transaction.id());
  }

  /** One record delivers the message, or sets its timer, and ends the transaction. */
  void commit(
      Transaction transaction,
      MessageRecord record,
      LiveQueue destination,
      Proposer.Outcome outcome) {
    int tagHash = copyProperties(record, NOT_DELIVERED, transaction.checks());
    Envelope envelope = Envelope.ofCopy(record, destination.topic().nameBytes(), destination.id());
    envelope.sysFlag |= SysFlag.COMMITTED;
    boolean delayed = delays.applyIfMentioned(envelope, properties) != Delays.NOT_DELAYED;
    envelope.link = (delayed ? Link.COMMIT_AS_TIMER : Link.COMMIT).to(transaction.id());
    proposer.addCopy(
        envelope,
        record,
        properties,
        tagHash,
        delayed ? delays.timerQueue() : destination,
        destination.topic(),
        tracked(transaction.id(), () -> null, outcome));
  }

  void rollBack(Transaction transaction, Proposer.Outcome outcome) {
    end(Marker.Kind.TRANSACTION_ROLLED_BACK, transaction, outcome);
  }

  /** Ends a transaction that can never be delivered. */
  void drop(Transaction transaction, Proposer.Outcome outcome) {
    if (dropWarnings.tryAcquire()) {
      logger.warn(
          "Dropping transactions of {}: the topic was deleted, or their record is lost",
          transaction.topic());
    }
    end(Marker.Kind.TRANSACTION_DROPPED, transaction, outcome);
  }

  /** Appends the half message again, as {@code next} says that it now stands. */
  void restate(
      Transaction next, MessageRecord record, LiveQueue destination, Proposer.Outcome outcome) {
    LiveQueue queue =
        next.isOpen()
            ? halfQueue
            : requireNonNull(destinations.find(Transactions.PARKED_TOPIC, 0, Long.MAX_VALUE));
    int tagHash = copyProperties(record, RESTATED, next.checks());
    TransactionRecords.writeState(next, properties);
    Envelope envelope = Envelope.ofCopy(record, queue.topic().nameBytes(), queue.id());
    envelope.link = Link.HALF_COPY.to(next.id());
    proposer.addCopy(
        envelope,
        record,
        properties,
        tagHash,
        queue,
        destination.topic(),
        tracked(next.id(), () -> next.at(proposer.reportedLogOffset()), outcome));
  }

  /**
   * Records checks that were sent. {@code onFailure} gets each whose check could not be counted.
   */
  void noteChecks(List<Transaction> checked, Consumer<Transaction> onFailure) {
    for (List<Transaction> some : Lists.partition(checked, TransactionRecords.CHECKS_PER_MARKER)) {
      proposer.addMarker(
          TransactionRecords.checks(some),
          problem -> {
            for (Transaction now : some) {
              if (problem == null) {
                states.changed(now.id(), now);
              } else {
                states.unchanged(now.id());
                onFailure.accept(now);
              }
            }
          });
    }
  }

  /** The message as its producer sent it, under the offsets that its producer was told. */
  byte[] messageForCheck(
      Transaction transaction, MessageRecord record, LiveQueue destination, int check) {
    copyProperties(record, RESTATED, check);
    var out = new ByteSink(record.size() + 256);
    Envelope envelope =
        Envelope.ofCopy(record, transaction.topic().getBytes(UTF_8), destination.id());
    new RecordEncoder(record.storeHost()).encode(envelope, record, properties, out);
    byte[] message = out.toArray();
    new MessageRecord()
        .at(ByteBuffer.wrap(message), 0)
        .seal(transaction.queueOffset(), transaction.id(), transaction.openedAt());
    return message;
  }

  private void end(Marker.Kind kind, Transaction transaction, Proposer.Outcome outcome) {
    proposer.addMarker(
        TransactionRecords.ending(kind, transaction),
        tracked(transaction.id(), () -> null, outcome));
  }

  @CanIgnoreReturnValue
  private int copyProperties(MessageRecord record, Set<Property> dropped, int checks) {
    properties.truncate(0);
    int tagHash = record.properties().copyRestExcept(dropped, properties);
    if (checks > 0) {
      Property.CHECK_TIMES.write(checks, properties);
    }
    return tagHash;
  }

  private Proposer.Outcome tracked(
      long id, Supplier<@Nullable Transaction> after, Proposer.Outcome outcome) {
    states.changing(id);
    return problem -> {
      if (problem == null) {
        states.changed(id, after.get());
      } else {
        states.unchanged(id);
      }
      outcome.accept(problem);
    };
  }
}
