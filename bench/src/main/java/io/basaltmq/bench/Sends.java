package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a cohort's messages until a quota of them is acknowledged. Another replaces a refused one.
 */
final class Sends implements Call.Source {
  private final Cohort cohort;
  private final LongSupplier quota;
  private final LongSupplier clockMillis;
  private final Commits commits;
  private final LongConsumer onLatencyNanos;
  private int unanswered;

  Sends(
      Cohort cohort,
      LongSupplier quota,
      LongSupplier clockMillis,
      Commits commits,
      LongConsumer onLatencyNanos) {
    this.cohort = cohort;
    this.quota = quota;
    this.clockMillis = clockMillis;
    this.commits = commits;
    this.onLatencyNanos = onLatencyNanos;
  }

  int unanswered() {
    return unanswered;
  }

  @Override
  public @Nullable Call next() {
    if (cohort.acknowledged() + unanswered >= quota.getAsLong()) {
      return null;
    }
    unanswered++;
    return new Send(cohort.issue());
  }

  private final class Send implements Call {
    private final Parcel parcel;

    Send(Parcel parcel) {
      this.parcel = parcel;
    }

    @Override
    public void put(ByteBuffer out, int opaque) {
      String header =
          Requests.send(opaque, parcel, clockMillis.getAsLong(), cohort.kind().isHalf());
      out.put(Requests.frameHead(header, Parcel.BODY_BYTES));
      parcel.putBody(out);
    }

    @Override
    public void answered(Reply reply, long latencyNanos) {
      unanswered--;
      onLatencyNanos.accept(latencyNanos);
      if (reply.code() != Reply.SUCCESS) {
        cohort.sends().refused(reply);
        return;
      }
      cohort.acknowledge(parcel, latencyNanos);
      if (cohort.kind() == Cohort.Kind.TRANSACTION) {
        commits.afterHalf(parcel, reply);
      }
    }
  }
}
