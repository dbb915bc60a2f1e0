package io.basaltmq.broker.core.admin;

import java.util.List;

/** How a group's dead letters are sent back to it. */
public final class RedriveAdmin {

  private RedriveAdmin() {}

  /** The header of {@code LIST_DEAD_LETTERS}. */
  public record OfGroup(String group) {}

  /** The body of its reply. */
  public record Waiting(List<Range> queues) {
    public long count() {
      return queues.stream().mapToLong(queue -> queue.to - queue.from).sum();
    }
  }

  /** The offsets in one queue of the dead letters that have been neither redriven nor deleted. */
  public record Range(int queueId, long from, long to) {}

  /**
   * The header of {@code REDRIVE}, which redrives some of the oldest that wait.
   *
   * @param to the queue offset below which it stays
   */
  public record Order(String group, int queueId, long to, long limit) {}

  /**
   * The header of its reply.
   *
   * @param damaged how many were passed over because their records fail their checksums
   * @param next the queue offset of the first that still waits
   */
  public record Done(int redriven, int damaged, long next) {}
}
