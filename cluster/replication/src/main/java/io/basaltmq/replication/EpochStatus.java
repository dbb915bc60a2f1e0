package io.basaltmq.replication;

import io.basaltmq.remoting.protocol.RequestCode;
import java.util.List;

/**
 * A broker's reply to {@link RequestCode#BROKER_EPOCHS}. The components up to {@code maxOffset} are
 * RocketMQ's.
 *
 * @param leadingEpoch the one in which it is the master, or 0
 */
public record EpochStatus(
    String clusterName,
    String brokerName,
    long brokerId,
    List<Entry> epochList,
    long maxOffset,
    long minOffset,
    int segmentBytes,
    int leadingEpoch,
    String replicationAddress) {
  public record Entry(int epoch, long startOffset, long endOffset) {}
}
