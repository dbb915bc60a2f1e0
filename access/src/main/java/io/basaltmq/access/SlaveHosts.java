package io.basaltmq.access;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.basaltmq.remoting.protocol.RequestCode;
import java.net.InetAddress;
import java.time.Duration;

/**
 * The hosts that may read a guarded master's log. The HA protocol has no login, but every slave
 * also polls for consumer offsets, and signs that as a super user. For any thread.
 */
public final class SlaveHosts {
  /** RocketMQ's slave polls once a minute. */
  private static final Duration TRUSTED_FOR = Duration.ofMinutes(3);

  private final Cache<InetAddress, Boolean> hosts =
      CacheBuilder.newBuilder().expireAfterWrite(TRUSTED_FOR).maximumSize(1024).build();

  public boolean includes(InetAddress host) {
    return hosts.getIfPresent(host) != null;
  }

  void noteAdministrator(int requestCode, InetAddress host) {
    if (requestCode == RequestCode.ALL_CONSUMER_OFFSETS) {
      hosts.put(host, true);
    }
  }
}
