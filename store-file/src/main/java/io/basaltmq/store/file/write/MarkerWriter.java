package io.basaltmq.store.file.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.Queues;
import io.basaltmq.store.file.queue.TopicQueues;
import io.basaltmq.store.file.view.Marker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Appends markers, from any thread. A result fails with an {@link IOException} that says why. */
public final class MarkerWriter {
  private static final byte[] TOPIC = Marker.TOPIC.getBytes(UTF_8);

  private final AppendRing ring;
  private final Queues queues;
  private final Host storeHost;
  private final InstantSource clock;
  private final int recordBytesMax;

  public MarkerWriter(
      AppendRing ring, Queues queues, Host storeHost, InstantSource clock, int recordBytesMax) {
    this.ring = ring;
    this.queues = queues;
    this.storeHost = storeHost;
    this.clock = clock;
    this.recordBytesMax = recordBytesMax;
  }

  /**
   * Appends one marker, and gives its log offset. If it resets a topic, the topic's queues end with
   * it; no two such markers for one topic may be on their way at once.
   *
   * @param sync whether to wait for the sync, whatever the flush policy. A sync that times out is
   *     not a failure: the marker is in the log, and so it counts.
   */
  public CompletableFuture<Long> append(Marker marker, boolean sync) {
    Supplier<CompletableFuture<Long>> append =
        () -> submit(List.of(marker), sync, unused -> queues.of(Marker.TOPIC));
    return marker.resetsTopic() ? queues.reset(marker.subject(), append) : append.get();
  }

  /** Appends markers of which none resets a topic, and gives the first one's log offset. */
  public CompletableFuture<Long> appendAll(List<Marker> markers) {
    return submit(markers, false, unused -> queues.of(Marker.TOPIC));
  }

  /** Appends markers about these topics. It fails if one of them is being deleted. */
  public CompletableFuture<?> appendAbout(Map<Marker, TopicQueues> markers) {
    return submit(markers.keySet(), false, marker -> requireNonNull(markers.get(marker)));
  }

  /** Adds a marker's record to the caller's own batch. Its piece goes to {@link #queue}. */
  public void encode(Marker marker, AppendBatch batch) {
    var envelope = new Envelope(TOPIC, storeHost);
    envelope.bornAtMillis = clock.millis();
    envelope.flag = marker.kind().code();
    ByteBuffer body = marker.body();
    new RecordEncoder(storeHost)
        .encode(envelope, body, 0, body.limit(), new ByteSink(0), batch.records());
    batch.endRecord(0);
  }

  public LiveQueue queue() {
    return queues.of(Marker.TOPIC).queue(0);
  }

  private CompletableFuture<Long> submit(
      Collection<Marker> markers, boolean sync, Function<Marker, TopicQueues> ownerOf) {
    var done = new CompletableFuture<>();
    var batch = new AppendBatch(() -> done.complete(null));
    for (Marker marker : markers) {
      encode(marker, batch);
      if (batch.openBytes() > recordBytesMax) {
        return CompletableFuture.failedFuture(
            new IOException(
                "a record of %d bytes does not fit a commit log segment"
                    .formatted(batch.openBytes())));
      }
      batch.endPiece(queue(), ownerOf.apply(marker));
    }
    if (sync) {
      batch.requireSync();
    }
    batch.requireConfirmation();
    ring.submit(batch);
    return done.thenCompose(unused -> outcome(batch));
  }

  private static CompletableFuture<Long> outcome(AppendBatch batch) {
    for (int i = 0; i < batch.pieceCount(); i++) {
      AppendStatus status = batch.piece(i).status();
      if (status == AppendStatus.FAILED) {
        return CompletableFuture.failedFuture(new IOException(batch.failure()));
      } else if (status == AppendStatus.TOPIC_DELETED) {
        return CompletableFuture.failedFuture(new IOException("a topic is being deleted"));
      }
    }
    return CompletableFuture.completedFuture(batch.piece(0).logOffset());
  }
}
