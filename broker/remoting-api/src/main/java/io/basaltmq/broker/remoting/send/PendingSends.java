package io.basaltmq.broker.remoting.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.basaltmq.broker.core.send.Publisher;
import io.basaltmq.broker.core.send.SendBatch;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.store.file.write.AppendStatus;
import io.basaltmq.timer.RecallHandle;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sends of one read from one connection, until they are answered. It is then used again. */
final class PendingSends {
  private static final FieldName MESSAGE_ID = new FieldName("msgId");
  private static final FieldName QUEUE_ID = new FieldName("queueId");
  private static final FieldName QUEUE_OFFSET = new FieldName("queueOffset");
  private static final FieldName UNIQUE_KEY = new FieldName("transactionId");
  private static final FieldName RECALL_HANDLE = new FieldName("recallHandle");
  private static final FieldName REGION = new FieldName("MSG_REGION");
  private static final FieldName TRACE_ON = new FieldName("TRACE_ON");

  private static final int SPARES_MAX = 16;
  private static final int SPARE_BYTES_MAX = 512 << 10;

  private final Publisher publisher;
  private final SendBatch batch;
  private final List<Caller> callers = new ArrayList<>();
  private final byte[] region;
  private final byte[] traceOn;
  private final Deque<PendingSends> spares;
  private @Nullable Connection connection;

  PendingSends(Publisher publisher, SendSettings settings, Deque<PendingSends> spares) {
    this.publisher = publisher;
    this.batch = publisher.newBatch(this::answer);
    this.region = settings.region().getBytes(UTF_8);
    this.traceOn = String.valueOf(settings.traceOn()).getBytes(UTF_8);
    this.spares = spares;
  }

  void add(FrameSend send, Frame request) {
    if (publisher.add(send, batch)) {
      callers.add(Caller.of(request));
    }
  }

  boolean isFull() {
    return batch.isFull();
  }

  void submit(Connection sender) {
    if (callers.isEmpty()) {
      recycle();
      return;
    }
    connection = sender;
    sender.charge(batch.bytes());
    publisher.submit(batch, sender);
  }

  private void answer() {
    Connection sender = requireNonNull(connection);
    FrameWriter frames = sender.frames();
    for (int i = 0; i < callers.size(); i++) {
      Caller caller = callers.get(i);
      int code = codeOf(batch.status(i));
      if (!caller.oneWay()) {
        writeReply(i, code, caller, frames);
      }
      sender.noteReply(caller, code, false);
    }
    if (frames.output().size() > 0) {
      sender.sendFrames();
    }
    int charged = batch.bytes();
    recycle();
    sender.discharge(charged);
  }

  private void recycle() {
    batch.clear();
    callers.clear();
    connection = null;
    if (spares.size() < SPARES_MAX && batch.capacity() <= SPARE_BYTES_MAX) {
      spares.push(this);
    }
  }

  private static int codeOf(AppendStatus status) {
    return switch (status) {
      case STORED -> ResponseCode.SUCCESS;
      case SYNC_TIMED_OUT -> ResponseCode.FLUSH_DISK_TIMEOUT;
      case COPY_TIMED_OUT -> ResponseCode.FLUSH_SLAVE_TIMEOUT;
      case TOO_FEW_SLAVES -> ResponseCode.SLAVE_NOT_AVAILABLE;
      case TOPIC_DELETED -> ResponseCode.TOPIC_NOT_EXIST;
      case FAILED -> ResponseCode.SERVICE_NOT_AVAILABLE;
    };
  }

  private void writeReply(int send, int code, Caller caller, FrameWriter frames) {
    if (batch.status(send).isInLog()) {
      frames.beginResponse(code, caller.opaque(), "");
      writePlace(send, frames);
    } else {
      frames.beginResponse(code, caller.opaque(), batch.problem(send));
    }
    frames.end(0);
  }

  private void writePlace(int send, FrameWriter frames) {
    batch.writeMessageIds(send, frames.beginField(MESSAGE_ID));
    frames.endField();
    frames.field(QUEUE_ID, batch.queueId(send));
    frames.field(QUEUE_OFFSET, batch.queueOffset(send));
    frames.field(UNIQUE_KEY, batch.uniqueKeys(), batch.keyAt(send), batch.keyLength(send));
    RecallHandle handle = batch.recallHandle(send);
    if (handle != null) {
      frames.field(RECALL_HANDLE, handle.encode());
    }
    frames.field(REGION, region);
    frames.field(TRACE_ON, traceOn);
  }
}
