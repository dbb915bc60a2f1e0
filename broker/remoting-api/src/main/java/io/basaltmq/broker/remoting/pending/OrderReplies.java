package io.basaltmq.broker.remoting.pending;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.store.file.write.InDoubtException;
import io.basaltmq.transaction.Order;
import io.basaltmq.transaction.Transactions;
import org.jspecify.annotations.Nullable;

/** Tells a producer or an operator what became of an order about a transaction. */
final class OrderReplies {
  private OrderReplies() {}

  static Command to(Order order, Order.@Nullable Result result, @Nullable Throwable failure) {
    if (result == null) {
      Throwable cause = Throwables.getRootCause(requireNonNull(failure));
      return Command.of(
          ResponseCode.SERVICE_NOT_AVAILABLE,
          (cause instanceof InDoubtException
                  ? "it is done, but not safely: "
                  : "nothing was changed: ")
              + cause.getMessage());
    }
    String subject = "the transaction at commit log offset " + order.id();
    return switch (result) {
      case DONE -> Command.success();
      case NOT_OPEN ->
          Command.of(ResponseCode.ILLEGAL_OPERATION, subject + " is already settled or unknown");
      case NOT_PARKED ->
          Command.of(
              ResponseCode.ILLEGAL_OPERATION,
              "the message at commit log offset %d is not waiting in %s: it is another kind, or was resumed or settled"
                  .formatted(order.id(), Transactions.PARKED_TOPIC));
      case WRONG_GROUP ->
          Command.of(ResponseCode.SYSTEM_ERROR, subject + " is of another producer group");
      case WRONG_MESSAGE ->
          Command.of(
              ResponseCode.SYSTEM_ERROR, subject + " has another queue offset or message id");
      case TOPIC_DELETED ->
          Command.of(ResponseCode.TOPIC_NOT_EXIST, subject + " is dropped: its topic was deleted");
      case NO_PRODUCER ->
          Command.of(ResponseCode.SYSTEM_ERROR, subject + " has no producer of its group to ask");
    };
  }
}
