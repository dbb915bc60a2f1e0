package io.basaltmq.broker.console;

import io.netty.channel.Channel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Bounds what HTTP clients hold, for one thread. At a bound the oldest connection goes rather than
 * the newest, so that stalled clients cannot lock a probe out.
 */
final class Connections {
  static final int COUNT_MAX = 128;
  static final int REPLY_BYTES_MAX = 8 << 20;
  static final Duration LIFETIME = Duration.ofSeconds(30);

  /** Oldest first. */
  private final Map<Channel, Integer> replyBytes = new LinkedHashMap<>();

  private long replyBytesInAll;

  void add(Channel channel) {
    replyBytes.put(channel, 0);
    Future<?> expiry =
        channel.eventLoop().schedule(() -> drop(channel), LIFETIME.toSeconds(), TimeUnit.SECONDS);
    var unused =
        channel
            .closeFuture()
            .addListener(
                closed -> {
                  expiry.cancel(false);
                  forget(channel);
                });
    if (replyBytes.size() > COUNT_MAX) {
      drop(replyBytes.keySet().iterator().next());
    }
  }

  /** Counts a reply against its connection until that closes. */
  void willSend(Channel channel, int bytes) {
    if (!replyBytes.containsKey(channel)) {
      return;
    }
    while (replyBytesInAll > 0 && replyBytesInAll + bytes > REPLY_BYTES_MAX) {
      drop(oldestWithAReply());
    }
    replyBytes.put(channel, bytes);
    replyBytesInAll += bytes;
  }

  private Channel oldestWithAReply() {
    return replyBytes.entrySet().stream()
        .filter(held -> held.getValue() > 0)
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  private void drop(Channel channel) {
    forget(channel);
    var unused = channel.close();
  }

  private void forget(Channel channel) {
    Integer bytes = replyBytes.remove(channel);
    replyBytesInAll -= bytes == null ? 0 : bytes;
  }
}
