package io.basaltmq.broker.remoting.pop;

import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.pop.Pop;
import io.basaltmq.broker.core.pop.PopBatch;
import io.basaltmq.broker.core.pop.ReceiptHandle;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes the reply to a pop. For one thread. */
final class PopReplies {
  static final FieldName INVISIBLE_MILLIS = new FieldName("invisibleTime");

  private static final FieldName POP_TIME = new FieldName("popTime");
  private static final FieldName REVIVE_QUEUE = new FieldName("reviveQid");
  private static final FieldName REST = new FieldName("restNum");
  private static final FieldName START_OFFSETS = new FieldName("startOffsetInfo");
  private static final FieldName OFFSETS = new FieldName("msgOffsetInfo");

  private final MessageRecord copy = new MessageRecord();

  /** Gives the response code that was sent. */
  int send(Connection connection, Caller caller, Pop pop, Topic source, PopBatch picks) {
    int bytes = picks.picks.stream().mapToInt(PopBatch.Pick::size).sum();
    int code = picks.picks.isEmpty() ? ResponseCode.POLLING_TIMEOUT : ResponseCode.SUCCESS;
    FrameWriter frames = connection.frames();
    frames.beginResponse(
        code, caller.opaque(), picks.picks.isEmpty() ? "NO_MESSAGE_IN_QUEUE" : "FOUND");
    frames.field(POP_TIME, picks.popTime);
    frames.field(INVISIBLE_MILLIS, pop.invisibleMillis());
    frames.field(REVIVE_QUEUE, pop.ordered() ? ReceiptHandle.ORDERED : 0);
    frames.field(REST, picks.rest);
    if (!picks.picks.isEmpty()) {
      writeOffsets(frames, START_OFFSETS, retryKind(source), picks.picks, false);
      writeOffsets(frames, OFFSETS, retryKind(source), picks.picks, true);
    }
    frames.end(bytes);
    ByteBuf frame = connection.bufferWithFrames(bytes);
    if (!copyRecords(picks, frame.nioBuffer(frame.writerIndex(), bytes))) {
      frame.release();
      return send(connection, caller, pop, source, picks);
    }
    connection.send(frame.writerIndex(frame.writerIndex() + bytes));
    return code;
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

  /** False if retention has taken a record since it was picked. */
  private boolean copyRecords(PopBatch picks, ByteBuffer body) {
    int at = 0;
    for (PopBatch.Pick pick : picks.picks) {
      MessageRecord record = picks.log.probe(pick.logOffset());
      if (record == null) {
        // It stays in flight, and is dropped when it would return.
        picks.picks.remove(pick);
        return false;
      }
      record.copyTo(body, at);
      if (pick.earlierAttempts() > 0) {
        copy.at(body, at).setReconsumeTimes(record.reconsumeTimes() + pick.earlierAttempts());
      }
      at += pick.size();
    }
    return true;
  }
}
