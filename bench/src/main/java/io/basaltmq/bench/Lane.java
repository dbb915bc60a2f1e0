package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The traffic of one connection, drawn from several sources. An earlier source goes first. */
final class Lane implements Traffic {
  private final List<Call.Source> sources = new ArrayList<>();
  private final Map<Integer, Call> unanswered = new HashMap<>();
  private final int inFlightMax;

  Lane(int inFlightMax) {
    this.inFlightMax = inFlightMax;
  }

  void add(Call.Source source) {
    sources.add(source);
  }

  void addFirst(Call.Source source) {
    sources.add(0, source);
  }

  void remove(Call.Source source) {
    sources.remove(source);
  }

  @Override
  public int request(int connection, int opaque, ByteBuffer out) {
    if (unanswered.size() < inFlightMax) {
      for (Call.Source source : sources) {
        Call call = source.next();
        if (call != null) {
          call.put(out, opaque);
          unanswered.put(opaque, call);
          return opaque;
        }
      }
    }
    return NOTHING;
  }

  @Override
  public void reply(int tag, Reply reply, long latencyNanos) {
    Objects.requireNonNull(unanswered.remove(tag)).answered(reply, latencyNanos);
  }

  @Override
  public void asked(Reply request) {
    sources.forEach(source -> source.asked(request));
  }
}
