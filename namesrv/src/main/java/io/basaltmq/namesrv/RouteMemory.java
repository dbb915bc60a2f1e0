package io.basaltmq.namesrv;

import com.google.common.base.Strings;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.namesrv.protocol.QueueMapping;
import io.basaltmq.namesrv.protocol.RegisterBrokerHeader;
import org.jspecify.annotations.Nullable;

/** The heap that all brokers and their topics take, by estimate. The registry guards it. */
final class RouteMemory {
  private static final int MEMBER_BYTES = 1024;
  private static final int TOPIC_BYTES = 160;
  private static final int ENTRY_BYTES = 80;

  private final Limit limit;
  private long usedBytes;

  RouteMemory(Limit limit) {
    this.limit = limit;
  }

  static long bytesOf(@Nullable Member member) {
    if (member == null) {
      return 0;
    }
    RegisterBrokerHeader header = member.header();
    return MEMBER_BYTES
        + bytesOf(
            header.clusterName(),
            header.brokerName(),
            header.brokerAddr(),
            header.haServerAddr(),
            header.zoneName())
        + member.filterServers().stream().mapToLong(server -> ENTRY_BYTES + bytesOf(server)).sum();
  }

  static long bytesOfTopic(String topic, @Nullable QueueMapping mapping) {
    return TOPIC_BYTES
        + bytesOf(topic)
        + (mapping == null
            ? 0
            : TOPIC_BYTES
                + bytesOf(mapping.topic(), mapping.scope(), mapping.bname())
                + (long) ENTRY_BYTES * mapping.currIdMap().size());
  }

  private static long bytesOf(@Nullable String... texts) {
    long chars = 0;
    for (String text : texts) {
      chars += Strings.nullToEmpty(text).length();
    }
    return Character.BYTES * chars;
  }

  /** Brokers have a reserve, so that topics cannot keep a slave or a restarted master out. */
  void checkRoomFor(Member member, long growth) {
    if (!limit.allowsWithReserve(usedBytes, growth)) {
      throw limit.refusal("the broker " + member);
    }
  }

  boolean hasRoomForTopic(long growth) {
    return limit.allows(usedBytes, growth);
  }

  Refusal refusal(String refused) {
    return limit.refusal(refused);
  }

  void add(long bytes) {
    usedBytes += bytes;
  }
}
