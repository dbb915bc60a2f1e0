package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A producer's verdicts, which are all to commit. The Java client sends them one-way. These ask for
 * a reply, so that a broker can neither fall behind nor drop them unseen.
 */
final class Commits implements Call.Source {
  private static final int SYSTEM_BUSY = 2;
  private static final int CHECK = 39;

  private final Queue<Call> waiting = new ArrayDeque<>();
  private final Tally own = new Tally("the commits");
  private final Tally answers = new Tally("the answers to checks");
  private final Cohorts cohorts;
  private long unsettled;
  private long checks;

  Commits(Cohorts cohorts) {
    this.cohorts = cohorts;
  }

  void afterHalf(Parcel parcel, Reply acknowledgement) {
    String id = acknowledgement.text(Reply.Field.MESSAGE_ID);
    long logOffset = HexFormat.fromHexDigitsToLong(id, id.length() - 2 * Long.BYTES, id.length());
    add(new Commit(parcel, logOffset, acknowledgement.number(Reply.Field.QUEUE_OFFSET), false));
  }

  @Override
  public void asked(Reply request) {
    if (request.code() == CHECK) {
      checks++;
      add(
          new Commit(
              Parcel.inRecord(request.body(), request.body().position()),
              request.number(Reply.Field.LOG_OFFSET),
              request.number(Reply.Field.HALF_OFFSET),
              true));
    }
  }

  @Override
  public @Nullable Call next() {
    return waiting.poll();
  }

  /** Not sent yet, or not answered. */
  long unsettled() {
    return unsettled;
  }

  long checks() {
    return checks;
  }

  /** Those that followed an acknowledgement. */
  Tally own() {
    return own;
  }

  Tally answers() {
    return answers;
  }

  private void add(Commit commit) {
    unsettled++;
    waiting.add(commit);
  }

  private final class Commit implements Call {
    private final Parcel parcel;
    private final long logOffset;
    private final long halfOffset;
    private final boolean answersCheck;

    Commit(Parcel parcel, long logOffset, long halfOffset, boolean answersCheck) {
      this.parcel = parcel;
      this.logOffset = logOffset;
      this.halfOffset = halfOffset;
      this.answersCheck = answersCheck;
    }

    @Override
    public void put(ByteBuffer out, int opaque) {
      cohorts.of(parcel).commit(parcel);
      String header =
          Requests.commit(opaque, parcel.uniqueKey(), logOffset, halfOffset, answersCheck);
      Requests.putFrame(out, header, "");
    }

    @Override
    public void answered(Reply reply, long latencyNanos) {
      Tally tally = answersCheck ? answers : own;
      unsettled--;
      if (reply.code() == Reply.SUCCESS) {
        tally.succeeded(1, latencyNanos);
        return;
      }
      tally.refused(reply);
      if (reply.code() == SYSTEM_BUSY) {
        add(this);
      }
    }
  }
}
