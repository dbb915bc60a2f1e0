/**
 * Makes a message visible when its producer commits, once. {@link io.basaltmq.transaction.Halves}
 * turns a message into a half message: a record in the internal half topic. {@link
 * io.basaltmq.transaction.TransactionView} follows the log into a {@link
 * io.basaltmq.transaction.TransactionTable}, which {@link
 * io.basaltmq.transaction.TransactionalMessageRocksDBService} or {@link
 * io.basaltmq.transaction.TransactionFiles} keeps. {@link
 * io.basaltmq.transaction.TransactionImport} takes over RocketMQ's transactions. Knows the log, not
 * the network.
 *
 * <p>{@link io.basaltmq.transaction.Transactions} is the face of the "transaction" thread. There
 * the {@link io.basaltmq.transaction.TransactionOwner} alone takes each {@link
 * io.basaltmq.transaction.Order} and carries, and its {@link io.basaltmq.transaction.Checker} asks
 * producers. Both decide against the {@link io.basaltmq.transaction.TransactionStates}, and append
 * through {@link io.basaltmq.transaction.TransactionChanges}.
 *
 * <p>Invariant: a row exists exactly while the applied log holds a half message and no verdict on
 * it, except that one which ran out of checks goes when its last record expires.
 */
@NullMarked
package io.basaltmq.transaction;

import org.jspecify.annotations.NullMarked;
