package io.basaltmq.remoting.admin;

import io.basaltmq.remoting.protocol.RequestCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of the reply to {@link RequestCode#REPLICATION_STATUS}, under RocketMQ's names. */
public record ReplicationStatus(
    boolean master,
    long masterCommitLogMaxOffset,
    int inSyncSlaveNums,
    List<OfSlave> haConnectionInfo,
    @Nullable OfLink haClientRuntimeInfo) {
  /** One slave, as its master sees it. */
  public record OfSlave(
      String addr,
      long slaveAckOffset,
      long diff,
      boolean inSync,
      long transferredByteInSecond,
      long transferFromWhere) {}

  /** A slave's connection to its master. */
  public record OfLink(
      String masterAddr,
      long transferredByteInSecond,
      long maxOffset,
      long lastReadTimestamp,
      long lastWriteTimestamp,
      boolean activated) {}
}
