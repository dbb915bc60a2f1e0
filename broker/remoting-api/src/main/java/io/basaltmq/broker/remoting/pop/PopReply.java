package io.basaltmq.broker.remoting.pop;

import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.pop.Pop;
import io.basaltmq.broker.core.pop.PopBatch;
import io.basaltmq.broker.core.pop.Popper;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Map;

/** Writes the reply to one pop or notification. */
record PopReply(Connection connection, Caller caller) implements Popper.Reply {
  static final FieldName INVISIBLE_MILLIS = new FieldName("invisibleTime");

  private static final FieldName POP_TIME = new FieldName("popTime");
  private static final FieldName REVIVE_QUEUE = new FieldName("reviveQid");
  private static final FieldName REST = new FieldName("restNum");
  private static final FieldName START_OFFSETS = new FieldName("startOffsetInfo");
  private static final FieldName OFFSETS = new FieldName("msgOffsetInfo");

  @Override
  public void refuse(Throwable failure) {
    connection.refuse(caller, failure);
  }

  @Override
  public void send(Pop pop, PopBatch batch, boolean polled) {
    boolean found = batch.hasAny();
    if (pop.onlyAsks()) {
      connection.reply(caller, Command.success().withHeader(Map.of("hasMsg", found)));
      return;
    }
    int code = found ? ResponseCode.SUCCESS : ResponseCode.POLLING_TIMEOUT;
    FrameWriter frames = connection.frames();
    frames.beginResponse(code, caller.opaque(), found ? "FOUND" : "NO_MESSAGE_IN_QUEUE");
    frames.field(POP_TIME, batch.popTime());
    frames.field(INVISIBLE_MILLIS, pop.invisibleMillis());
    frames.field(REVIVE_QUEUE, pop.ordered() ? ReceiptHandle.ORDERED : 0);
    frames.field(REST, batch.rest());
    if (found) {
      writeOffsets(frames, START_OFFSETS, retryKind(batch.topic()), batch.picks(), false);
      writeOffsets(frames, OFFSETS, retryKind(batch.topic()), batch.picks(), true);
    }
    frames.end(batch.bytes());
    ByteBuf frame = connection.bufferWithFrames(batch.bytes());
    if (batch.copyTo(frame.nioBuffer(frame.writerIndex(), batch.bytes()))) {
      connection.send(frame.writerIndex(frame.writerIndex() + batch.bytes()));
      connection.noteReply(caller, code, polled);
    } else {
      frame.release();
      send(pop, batch, polled);
    }
  }

  /**
   * For each queue "retryKind queueId offset,offset", or only the first offset, joined by
   * semicolons.
   */
  private static void writeOffsets(
      FrameWriter frames, FieldName name, int retryKind, List<PopBatch.Pick> picks, boolean all) {
    ByteSink out = frames.beginField(name);
    int queueId = -1;
    for (PopBatch.Pick pick : picks) {
      if (pick.queueId() != queueId) {
        if (queueId >= 0) {
          out.putByte(';');
        }
        queueId = pick.queueId();
        out.putDecimal(retryKind);
        out.putByte(' ');
        out.putDecimal(queueId);
        out.putByte(' ');
        out.putDecimal(pick.offset());
      } else if (all) {
        out.putByte(',');
        out.putDecimal(pick.offset());
      }
    }
    frames.endField();
  }

  /** Clients derive the same from the topic of each record. */
  private static int retryKind(Topic source) {
    if (!source.isForRetries()) {
      return 0;
    }
    return source.name().contains("+") ? 2 : 1;
  }
}
