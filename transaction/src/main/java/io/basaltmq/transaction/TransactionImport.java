package io.basaltmq.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.store.file.view.Marker;
import java.io.IOException;
import java.util.Set;

/** States RocketMQ's open transactions as ours. For one thread. */
public final class TransactionImport {
  /** The first record of a transaction, by which its producer names it. */
  public record Opening(long logOffset, long queueOffset, long storedAtMillis) {}

  private static final Set<Property> RESTATED =
      Sets.immutableEnumSet(
          Property.TRANSACTION_ID, Property.TRANSACTION_STATE, Property.CHECK_TIMES);

  private final TransactionView view;
  private final TransactionRecords records = new TransactionRecords();

  public TransactionImport(TransactionView view) {
    this.view = view;
  }

  /** Whether a record of ours is the live copy of an open transaction. */
  public boolean isLive(MessageRecord ours) throws IOException {
    return view.get(records.in(ours).id())
        .filter(row -> row.isOpen() && row.location() == ours.logOffset())
        .isPresent();
  }

  /** The marker that ends the transaction of such a record, since RocketMQ has dealt with it. */
  public Marker withdrawal(MessageRecord ours) {
    return TransactionRecords.ending(Marker.Kind.TRANSACTION_DROPPED, records.in(ours));
  }

  /**
   * Gives the envelope of a half message's copy, and writes its properties. Its checks begin anew.
   */
  public Envelope carry(MessageRecord foreign, Opening opening, ByteSink properties) {
    foreign.properties().copyRestExcept(RESTATED, properties);
    Property.TRANSACTION_ID.write(
        foreign.property(Property.UNIQUE_KEY).getBytes(UTF_8), properties);
    long openedAt = opening.storedAtMillis;
    var opened =
        new Transaction(
            opening.logOffset,
            opening.queueOffset,
            0,
            "",
            "",
            openedAt,
            Stage.UNCHECKED,
            openedAt,
            0);
    TransactionRecords.writeState(
        TransactionRecords.withImmunity(opened, foreign.property(Property.CHECK_IMMUNITY)),
        properties);
    Envelope envelope = Envelope.ofCopy(foreign, TransactionRecords.HALF_TOPIC_BYTES, 0);
    envelope.link = Link.HALF_COPY.to(opening.logOffset);
    return envelope;
  }
}
