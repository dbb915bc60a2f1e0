package io.basaltmq.broker.core.pending;

import io.basaltmq.broker.core.client.Producers;
import io.basaltmq.transaction.CheckChannel;
import io.basaltmq.transaction.Transaction;

/** Sends the check of a transaction to a producer of its group that may publish to its topic. */
public final class ProducerChecks implements CheckChannel {
  private final Producers producers;

  public ProducerChecks(Producers producers) {
    this.producers = producers;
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
    return producers.offerCheck(transaction, message);
  }
}
