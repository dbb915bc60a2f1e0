package io.basaltmq.broker.core.metadata;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.file.write.MarkerWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Appends the marker of a change, and waits for it. */
public final class MetadataLog {
  /** The most to give {@link #restate} at once. */
  static final int MARKERS_PER_BATCH = 512;

  private final MarkerWriter markers;
  private final CompletableFuture<?> storeFailed;

  /** {@code storeFailed} fails when the store does, after which no append would ever end. */
  public MetadataLog(MarkerWriter markers, CompletableFuture<?> storeFailed) {
    this.markers = markers;
    this.storeFailed = storeFailed;
  }

  /** Gives the marker's log offset, or a refusal that says why nothing changed. */
  @CanIgnoreReturnValue
  long append(Marker.Kind kind, String subject, byte[] payload, boolean sync) {
    return await(markers.append(new Marker(kind, subject, payload), sync), subject);
  }

  /** Appends, in one round of the writer, markers that change nothing. */
  void restate(List<Marker> unchanged) {
    if (!unchanged.isEmpty()) {
      await(markers.appendAll(unchanged), unchanged.get(0).subject());
    }
  }

  @CanIgnoreReturnValue
  private long await(CompletableFuture<Long> appended, String subject) {
    try {
      CompletableFuture.anyOf(appended, storeFailed).join();
      return appended.join();
    } catch (CompletionException e) {
      throw new Refusal(
          Cause.UNAVAILABLE,
          "cannot change %s: %s",
          subject,
          String.valueOf(Throwables.getRootCause(e).getMessage()));
    }
  }
}
