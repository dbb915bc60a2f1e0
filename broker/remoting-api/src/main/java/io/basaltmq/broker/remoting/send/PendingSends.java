package io.basaltmq.broker.remoting.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.basaltmq.broker.core.send.MessageEncoder;
import io.basaltmq.broker.core.send.Route;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.broker.core.stats.MessageKind;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.store.file.write.AppendRing;
import io.basaltmq.store.file.write.AppendStatus;
import io.basaltmq.timer.Delays;
import io.basaltmq.timer.RecallHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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

  /** What the reply to one piece needs of its request. */
  private static final class Note {
    final Caller caller;
    final Route route;
    MessageKind kind = MessageKind.NORMAL;
    String deadLetterOf = "";
    int keyAt;
    int keyLength;
    long recallableDueAt;

    Note(Caller caller, Route route) {
      this.caller = caller;
      this.route = route;
    }
  }

  private final AppendBatch batch = new AppendBatch(this::onStored);
  private final List<Note> notes = new ArrayList<>();
  private final ByteSink uniqueKeys = new ByteSink(256);
  private final SendSettings settings;
  private final Activity activity;
  private final byte[] region;
  private final byte[] traceOn;
  private final Consumer<PendingSends> recycler;
  private @Nullable Connection connection;

  PendingSends(SendSettings settings, Activity activity, Consumer<PendingSends> recycler) {
    this.activity = activity;
    this.settings = settings;
    this.region = settings.region().getBytes(UTF_8);
    this.traceOn = String.valueOf(settings.traceOn()).getBytes(UTF_8);
    this.recycler = recycler;
  }

  AppendBatch batch() {
    return batch;
  }

  /** The batch's last piece is this request's, and the encoder's last work. */
  void noteRequest(Frame request, Route route, MessageEncoder encoder) {
    var note = new Note(Caller.of(request), route);
    notes.add(note);
    note.kind = encoder.kind();
    if (encoder.waivesWait()) {
      batch.waiveWaitOfLastPiece();
    }
    if (route.isDeadLetter()) {
      note.deadLetterOf = encoder.retriedTopic();
    }
    note.keyAt = uniqueKeys.size();
    note.keyLength = encoder.uniqueKey().size();
    note.recallableDueAt = route.isReturned() ? Delays.NOT_DELAYED : encoder.recallableDueAt();
    uniqueKeys.put(encoder.uniqueKey().array(), 0, note.keyLength);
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
    long now = activity.nowNanos();
    for (int i = 0; i < batch.pieceCount(); i++) {
      Note note = notes.get(i);
      int code = codeOf(batch.piece(i).status());
      if (!note.caller.oneWay()) {
        writeReply(code, batch.piece(i), note, frames);
      }
      count(batch.piece(i), note, now);
      sender.noteReply(note.caller, code, false);
    }
    if (frames.output().size() > 0) {
      sender.sendFrames();
    }
    int charged = batch.bytes();
    batch.clear();
    notes.clear();
    uniqueKeys.truncate(0);
    connection = null;
    recycler.accept(this);
    sender.discharge(charged);
  }

  private void count(AppendBatch.Piece piece, Note note, long nowNanos) {
    if (!piece.status().isInLog()) {
      activity.sendFailed();
      return;
    }
    activity.sent(note.route.topic(), note.kind, piece.recordCount(), piece.bytes(), nowNanos);
    if (note.route.isDeadLetter()) {
      String group = note.route.topic().name().substring(Names.DEAD_LETTER_PREFIX.length());
      activity
          .listener()
          .deadLettered(
              note.deadLetterOf.isEmpty() ? Names.RETRY_PREFIX + group : note.deadLetterOf, group);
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

  private void writeReply(int code, AppendBatch.Piece piece, Note note, FrameWriter frames) {
    if (piece.status().isInLog()) {
      frames.beginResponse(code, note.caller.opaque(), "");
      writePlace(piece, note, frames);
    } else {
      frames.beginResponse(
          code,
          note.caller.opaque(),
          piece.status() == AppendStatus.FAILED
              ? batch.failure()
              : "topic[" + piece.owner().name() + "] has been deleted");
    }
    frames.end(0);
  }

  private void writePlace(AppendBatch.Piece piece, Note note, FrameWriter frames) {
    ByteSink ids = frames.beginField(MESSAGE_ID);
    settings.storeHost().writeMessageId(piece.logOffset(), ids);
    for (int i = 1, bytesIn = 0; i < piece.recordCount(); i++) {
      bytesIn += batch.recordSize(piece, bytesIn);
      ids.putByte(',');
      settings.storeHost().writeMessageId(piece.logOffset() + bytesIn, ids);
    }
    frames.endField();
    frames.field(QUEUE_ID, note.route.queue().id());
    frames.field(QUEUE_OFFSET, piece.queueOffset());
    frames.field(UNIQUE_KEY, uniqueKeys.array(), note.keyAt, note.keyLength);
    if (note.recallableDueAt != Delays.NOT_DELAYED) {
      String key = new String(uniqueKeys.array(), note.keyAt, note.keyLength, UTF_8);
      var handle =
          new RecallHandle(piece.owner().name(), settings.brokerName(), note.recallableDueAt, key);
      frames.field(RECALL_HANDLE, handle.encode());
    }
    frames.field(REGION, region);
    frames.field(TRACE_ON, traceOn);
  }
}
