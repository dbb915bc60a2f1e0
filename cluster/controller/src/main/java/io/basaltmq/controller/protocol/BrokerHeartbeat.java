package io.basaltmq.controller.protocol;

/**
 * A broker's sign of life. The controller holds the reply for a moment, unless the group has
 * another version than the one that the broker knows.
 *
 * @param lastId the id that it had, or 0
 * @param timeoutMillis how long it may be silent
 */
public record BrokerHeartbeat(
    String cluster,
    String name,
    String token,
    long lastId,
    String address,
    long timeoutMillis,
    long knownVersion,
    Standing standing) {
  /**
   * What an election goes by.
   *
   * @param highestEpoch the highest that its store has heard of
   * @param leadingEpoch the one in which this process is the master, or 0
   * @param endEpoch that of its last record
   * @param steady whether this process has led or followed, and so has lost nothing in a power cut
   * @param mayBegin false if it must not be a group's first master
   * @param priority the lower is preferred
   */
  public record Standing(
      int highestEpoch,
      int leadingEpoch,
      int endEpoch,
      long logEnd,
      boolean steady,
      boolean mayBegin,
      int priority) {}
}
