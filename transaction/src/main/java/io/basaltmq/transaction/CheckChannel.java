package io.basaltmq.transaction;

/** The way to a group's producers. Neither method may block. */
public interface CheckChannel {
  boolean hasProducer(String group);

  /** Whether the group has producers, and none of them may see this transaction's message. */
  default boolean isWithheld(Transaction transaction) {
    return false;
  }

  /**
   * Asks one of the group's producers about the transaction.
   *
   * @param message its record, as the producer knows it
   * @return false if none can take it now, and nothing was sent
   */
  boolean ask(Transaction transaction, byte[] message);
}
