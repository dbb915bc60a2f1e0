package io.basaltmq.broker.core.admin;

/** How a backup reads a running broker. No request names a file. */
public final class BackupAdmin {
  private BackupAdmin() {}

  /**
   * The header of the reply to {@code BACKUP_STATE}.
   *
   * @param run differs with each start of the broker, since a start may cut the log's tail
   */
  public record State(String run, int storeFormat, int segmentBytes, long logStart, long logEnd) {}

  /**
   * The header of {@code BACKUP_READ_LOG}. The reply's body is some of these bytes, from the first
   * on and within one segment, or none if retention has taken them.
   */
  public record LogRange(String run, long from, long to) {}

  /**
   * The header of {@code BACKUP_READ_METADATA}. Page 0 takes a snapshot, which belongs to the
   * connection. The others follow in order, up to one whose body is empty.
   */
  public record MetadataPage(String run, int page) {}
}
