package io.basaltmq.replication;

import com.google.common.net.HostAndPort;

/** This slave's log cannot be continued from its master's. Trying again would not help. */
public final class CannotFollowException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private CannotFollowException(String message) {
    super(message, null, false, false);
  }

  static CannotFollowException diverged(HostAndPort master, String evidence) {
    return new CannotFollowException(
        "This slave's log has diverged from that of its master %s: %s. Nothing was changed. Move this store aside, which keeps what only it holds, and start the slave empty."
            .formatted(master, evidence));
  }

  static CannotFollowException wouldLose(HostAndPort master, long commonEnd, long settledEnd) {
    return new CannotFollowException(
        "This replica's log has diverged from that of its master %s at offset %d, though it was acknowledged up to %d. Nothing was changed. If the master lacks what it should have, stop the whole group and begin it anew from this store, as docs/replication.md says. Else move this store aside, and start the replica empty."
            .formatted(master, commonEnd, settledEnd));
  }

  static CannotFollowException leftBehind(HostAndPort master, long end, long masterStart) {
    return new CannotFollowException(
        "This slave's log ends at offset %d, and its master %s has deleted all before %d. Move this store aside, and start the slave empty."
            .formatted(end, master, masterStart));
  }

  static CannotFollowException otherSegments(HostAndPort master, int own, int masters) {
    return new CannotFollowException(
        "This slave has mappedFileSizeCommitLog=%d, and its master %s has %d. Set the master's size, and start the slave with an empty store."
            .formatted(own, master, masters));
  }
}
