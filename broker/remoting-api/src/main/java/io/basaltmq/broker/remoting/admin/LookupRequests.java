package io.basaltmq.broker.remoting.admin;

import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.lookup.KeyLookup;
import io.basaltmq.store.file.lookup.KeyQuery;
import io.basaltmq.store.file.lookup.OffsetLookup;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds messages by key and by id. */
public final class LookupRequests {
  private record ByKey(
      String topic,
      String key,
      int maxNum,
      long beginTimestamp,
      long endTimestamp,
      @Nullable String indexType) {}

  /** How far the search reached, which is always the log's end. */
  private record Searched(long indexLastUpdateTimestamp, long indexLastUpdatePhyoffset) {}

  private record ByOffset(long offset) {}

  private static final String TAG_INDEX = "T";
  private static final int REPLY_BYTES_MAX = 8 << 20;

  private final Topics topics;
  private final CommitLog log;
  private final Optional<KeyLookup> keys;
  private final OffsetLookup offsets;
  private final Supplier<Integer> countMax;
  private final InstantSource clock;

  public LookupRequests(
      Topics topics,
      CommitLog log,
      Optional<KeyLookup> keys,
      OffsetLookup offsets,
      Supplier<Integer> countMax,
      InstantSource clock) {
    this.topics = topics;
    this.log = log;
    this.keys = keys;
    this.offsets = offsets;
    this.countMax = countMax;
    this.clock = clock;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.reserveReply(
        REPLY_BYTES_MAX, RequestCode.LOOKUP_BY_KEY, RequestCode.LOOKUP_BY_LOG_OFFSET);
    routes.onBlocking(
        RequestCode.LOOKUP_BY_KEY, disk, (request, peer) -> byKey(request.header(ByKey.class)));
    routes.onBlocking(
        RequestCode.LOOKUP_BY_LOG_OFFSET,
        disk,
        (request, peer) -> byOffset(request.header(ByOffset.class).offset));
  }

  private Command byKey(ByKey header) throws IOException {
    KeyLookup lookup =
        keys.orElseThrow(
            () -> new Refusal(Cause.FAILED, "keys are not indexed: messageIndexEnable is false"));
    if (TAG_INDEX.equals(header.indexType)) {
      throw Refusal.unsupported("lookup by tag");
    }
    if (header.maxNum < 1) {
      throw Refusal.invalid("maxNum is %d, and must be at least 1", header.maxNum);
    }
    var searched = new Searched(clock.millis(), log.end());
    Topic topic = topics.find(header.topic);
    byte[] records =
        topic == null
            ? new byte[0]
            : lookup.find(
                new KeyQuery(
                    topic.name(),
                    topic.bornAt(),
                    header.key,
                    header.beginTimestamp,
                    header.endTimestamp,
                    Math.min(header.maxNum, countMax.get()),
                    REPLY_BYTES_MAX));
    Command reply =
        records.length > 0
            ? Command.success().withBody(records)
            : Command.of(
                ResponseCode.QUERY_NOT_FOUND, "no message has this key in this time range");
    return reply.withHeader(searched);
  }

  private Command byOffset(long logOffset) {
    return offsets
        .messageAt(logOffset)
        .map(Command.success()::withBody)
        .orElseThrow(() -> Refusal.noMessageAt(logOffset));
  }
}
