package io.basaltmq.namesrv.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.hash.Hashing;
import org.jspecify.annotations.Nullable;

/**
 * The header of a broker's registration.
 *
 * @param bodyCrc32 absent or 0 to skip the check
 */
public record RegisterBrokerHeader(
    String clusterName,
    String brokerName,
    long brokerId,
    String brokerAddr,
    String haServerAddr,
    boolean compressed,
    @Nullable Integer bodyCrc32,
    @Nullable Long heartbeatTimeoutMillis,
    @Nullable Boolean enableActingMaster,
    @JsonProperty("__ZONE_NAME") @Nullable String zoneName) {
  /** The value of {@code bodyCrc32} for a body. */
  public static int checksumOf(byte[] body) {
    return Hashing.crc32().hashBytes(body).asInt() & Integer.MAX_VALUE;
  }
}
