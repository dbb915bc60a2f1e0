package io.basaltmq.broker.pending;

import io.basaltmq.broker.client.Producers;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.transaction.CheckChannel;
import io.basaltmq.transaction.Transaction;
import java.nio.ByteBuffer;

/** Sends the check of a transaction to a producer of its group that may publish to its topic. */
public final class ProducerChecks implements CheckChannel {
  private record CheckHeader(
      String topic,
      long tranStateTableOffset,
      long commitLogOffset,
      String msgId,
      String transactionId,
      String offsetMsgId,
      String bname) {}

  private final Producers producers;
  private final String brokerName;

  public ProducerChecks(Producers producers, String brokerName) {
    this.producers = producers;
    this.brokerName = brokerName;
  }

  @Override
  public boolean hasProducer(String group) {
    return producers.groups().contains(group);
  }

  @Override
  public boolean isWithheld(Transaction transaction) {
    return producers.areAllBarred(transaction.group(), transaction.topic());
  }

  @Override
  public boolean ask(Transaction transaction, byte[] message) {
    MessageRecord record = new MessageRecord().at(ByteBuffer.wrap(message), 0);
    String uniqueKey = record.property(Property.TRANSACTION_ID);

    var header =
        new CheckHeader(
            transaction.topic(),
            transaction.queueOffset(),
            transaction.id(),
            uniqueKey,
            uniqueKey,
            record.storeHost().messageId(transaction.id()),
            brokerName);
    return producers.offer(
        transaction.group(),
        transaction.topic(),
        Command.of(RequestCode.CHECK_TRANSACTION).withHeader(header).withBody(message));
  }
}
