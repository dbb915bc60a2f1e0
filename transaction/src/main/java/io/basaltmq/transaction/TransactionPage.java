package io.basaltmq.transaction;

import java.util.List;
import java.util.OptionalLong;

/**
 * Some open transactions, oldest first.
 *
 * @param nextId where to go on, if the table has not been read to its end
 */
public record TransactionPage(List<Transaction> transactions, OptionalLong nextId) {}
