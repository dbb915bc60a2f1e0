package io.basaltmq.common.message;

/** The bits of a record's system flag. */
public final class SysFlag {
  public static final int COMPRESSED = 0x1;
  public static final int MULTI_TAG = 0x2;

  /** Set in a half message and in a rollback, but not in a commit. */
  public static final int UNCOMMITTED = 0x4;

  public static final int COMMITTED = 0x8;

  /** Both of the bits that say what a record is to a transaction. */
  public static final int ROLLED_BACK = UNCOMMITTED | COMMITTED;

  static final int BORN_HOST_IPV6 = 0x10;
  static final int STORE_HOST_IPV6 = 0x20;

  /** Either marks a record whose body is itself a batch. */
  public static final int INNER_BATCH = 0x40 | 0x80;

  private SysFlag() {}
}
