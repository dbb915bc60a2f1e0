package io.basaltmq.broker.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Host;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.store.file.write.AppendRing;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sends of one read from one connection, until they are answered. It is then used again. */
final class PendingSends {
  private static final FieldName MESSAGE_ID = new FieldName("msgId");
  private static final FieldName QUEUE_ID = new FieldName("queueId");
  private static final FieldName QUEUE_OFFSET = new FieldName("queueOffset");
  private static final FieldName UNIQUE_KEY = new FieldName("transactionId");
  private static final FieldName REGION = new FieldName("MSG_REGION");
  private static final FieldName TRACE_ON = new FieldName("TRACE_ON");

  /** For each piece: the request's opaque, whether it is one-way, and where its key ends. */
  private static final int NOTES = 3;

  private final AppendBatch batch = new AppendBatch(this::onStored);
  private final ByteSink uniqueKeys = new ByteSink(256);
  private final Host storeHost;
  private final byte[] region;
  private final byte[] traceOn;
  private final Consumer<PendingSends> recycler;
  private int[] notes = new int[8 * NOTES];
  private @Nullable Connection connection;

  PendingSends(SendSettings settings, Consumer<PendingSends> recycler) {
    this.storeHost = settings.storeHost();
    this.region = settings.region().getBytes(UTF_8);
    this.traceOn = String.valueOf(settings.traceOn()).getBytes(UTF_8);
    this.recycler = recycler;
  }

  AppendBatch batch() {
    return batch;
  }

  /** Where to put a request's unique key, before {@link #endRequest}. */
  ByteSink uniqueKeys() {
    return uniqueKeys;
  }

  /** Makes the records since the last request one piece, for this request. */
  void endRequest(Frame request, LiveQueue queue) {
    int at = batch.pieceCount() * NOTES;
    if (at == notes.length) {
      notes = Arrays.copyOf(notes, 2 * at);
    }
    notes[at] = request.opaque();
    notes[at + 1] = request.isOneWay() ? 1 : 0;
    notes[at + 2] = uniqueKeys.size();
    batch.endPiece(queue);
  }

  void submit(Connection sender, AppendRing ring) {
    connection = sender;
    sender.charge(batch.bytes());
    ring.submit(batch);
  }

  private void onStored() {
    Connection sender = requireNonNull(connection);
    sender.execute(() -> answer(sender));
  }

  private void answer(Connection sender) {
    FrameWriter frames = sender.frames();
    for (int i = 0; i < batch.pieceCount(); i++) {
      if (notes[i * NOTES + 1] == 0) {
        writeReply(i, frames);
      }
    }
    if (frames.output().size() > 0) {
      sender.sendFrames();
    }
    int charged = batch.bytes();
    batch.clear();
    uniqueKeys.truncate(0);
    connection = null;
    recycler.accept(this);
    sender.discharge(charged);
  }

  private void writeReply(int index, FrameWriter frames) {
    AppendBatch.Piece piece = batch.piece(index);
    int opaque = notes[index * NOTES];
    switch (piece.status()) {
      case STORED -> {
        frames.beginResponse(ResponseCode.SUCCESS, opaque, "");
        writePlace(index, frames);
      }
      case SYNC_TIMED_OUT -> {
        frames.beginResponse(ResponseCode.FLUSH_DISK_TIMEOUT, opaque, "");
        writePlace(index, frames);
      }
      case TOPIC_DELETED ->
          frames.beginResponse(
              ResponseCode.TOPIC_NOT_EXIST,
              opaque,
              "topic[" + piece.queue().topic().name() + "] has been deleted");
      case FAILED ->
          frames.beginResponse(ResponseCode.SERVICE_NOT_AVAILABLE, opaque, batch.failure());
    }
    frames.end(0);
  }

  private void writePlace(int index, FrameWriter frames) {
    AppendBatch.Piece piece = batch.piece(index);
    ByteSink ids = frames.beginField(MESSAGE_ID);
    storeHost.writeMessageId(piece.logOffset(), ids);
    for (int i = 1, bytesIn = 0; i < piece.recordCount(); i++) {
      bytesIn += batch.recordSize(piece, bytesIn);
      ids.putByte(',');
      storeHost.writeMessageId(piece.logOffset() + bytesIn, ids);
    }
    frames.endField();
    frames.field(QUEUE_ID, piece.queue().id());
    frames.field(QUEUE_OFFSET, piece.queueOffset());
    int keyAt = index == 0 ? 0 : notes[index * NOTES - 1];
    frames.field(UNIQUE_KEY, uniqueKeys.array(), keyAt, notes[index * NOTES + 2] - keyAt);
    frames.field(REGION, region);
    frames.field(TRACE_ON, traceOn);
  }
}
