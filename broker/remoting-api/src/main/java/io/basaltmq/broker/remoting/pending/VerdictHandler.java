package io.basaltmq.broker.remoting.pending;

import io.basaltmq.broker.core.pending.Verdicts;
import io.basaltmq.common.message.SysFlag;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.FrameHandler;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.transaction.Order;
import java.util.HexFormat;
import java.util.List;

/** Passes producers' verdicts on. It is as hot as sends are. */
public final class VerdictHandler implements FrameHandler {
  private static final FieldName GROUP = new FieldName("producerGroup");
  private static final FieldName QUEUE_OFFSET = new FieldName("tranStateTableOffset");
  private static final FieldName LOG_OFFSET = new FieldName("commitLogOffset");
  private static final FieldName VERDICT = new FieldName("commitOrRollback");
  private static final FieldName ANSWERS_CHECK = new FieldName("fromTransactionCheck");
  private static final FieldName MESSAGE_ID = new FieldName("msgId");
  private static final FieldName TRANSACTION_ID = new FieldName("transactionId");

  /** What a verdict holds beyond its frame's text. */
  private static final int OVERHEAD_BYTES = 512;

  private final Verdicts verdicts;

  public VerdictHandler(Verdicts verdicts) {
    this.verdicts = verdicts;
  }

  public void addTo(Routes routes) {
    routes.inPlace(connection -> this, RequestCode.END_TRANSACTION);
  }

  @Override
  public void handle(Frame request, Connection connection) {
    var claim =
        new Order.Claim(
            request.string(GROUP),
            request.longValue(QUEUE_OFFSET),
            namesIn(request),
            request.isTrue(ANSWERS_CHECK));
    var order = new Order(kindOf(request.intValue(VERDICT)), request.longValue(LOG_OFFSET), claim);
    Caller caller = Caller.of(request);
    int charge = request.size() + OVERHEAD_BYTES;
    connection.whenDone(
        verdicts.submit(order),
        (result, failure) -> {
          Refusal refusal = Verdicts.refusalOf(order, result, failure);
          if (refusal == null) {
            connection.reply(caller, Command.success());
          } else {
            connection.refuse(caller, refusal);
          }
          connection.discharge(charge);
        });
    connection.charge(charge);
  }

  /** A producer that sets no unique key may know its message only by the offset's id. */
  private static List<String> namesIn(Frame request) {
    String messageId = request.string(MESSAGE_ID);
    // The Go and C++ clients send an empty id where they have none.
    String transactionId = request.stringOr(TRANSACTION_ID, "");
    if (!transactionId.isEmpty()) {
      return List.of(messageId, transactionId);
    }
    String offsetDigits = HexFormat.of().withUpperCase().toHexDigits(request.longValue(LOG_OFFSET));
    return messageId.endsWith(offsetDigits) ? List.of() : List.of(messageId);
  }

  private static Order.Kind kindOf(int verdict) {
    return switch (verdict) {
      case 0 -> Order.Kind.UNKNOWN;
      case SysFlag.COMMITTED -> Order.Kind.COMMIT;
      case SysFlag.ROLLED_BACK -> Order.Kind.ROLL_BACK;
      default -> throw Refusal.invalid("commitOrRollback is %d, and must be 0, 8 or 12", verdict);
    };
  }
}
