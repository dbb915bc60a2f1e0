package io.basaltmq.common.message;

/**
 * A record's part in the life of a pending message: a timer or an open transaction. It is stored in
 * the record's prepared-transaction offset, where no client can set it: the kind's code in the top
 * byte, and below it the pending message's id, which is the log offset of its first record. In
 * RocketMQ's own records the top byte is zero.
 */
public enum Link {
  NONE(0),
  /** Sets a timer. It names no id, since that is its own offset. */
  TIMER(1),
  /** A copy of a pending timer, which replaces the older one. */
  TIMER_CARRY(2),
  /** The delivered message, which is also the proof that its timer is done. */
  TIMER_DELIVERY(3),
  /** Opens a transaction. It names no id, since that is its own offset. */
  HALF(4),
  /** A copy of a half message that restates its transaction: carried, parked or resumed. */
  HALF_COPY(5),
  /** The delivered message, which is also the proof that its transaction is done. */
  COMMIT(6),
  /** Ends a transaction and sets a timer, whose id is this record's offset. */
  COMMIT_AS_TIMER(7);

  /**
   * Set in the field of every record that we write, in two bits so that one may flip. RocketMQ
   * never copies the field.
   */
  static final long OURS = 3L << 61;

  private static final int ID_BITS = 56;
  private static final Link[] ALL = values();

  private final int code;

  Link(int code) {
    this.code = code;
  }

  /** The value of the field, for a link of this kind to this id. */
  public long to(long id) {
    return ((long) code << ID_BITS) | id;
  }

  public boolean setsTimer() {
    return this == TIMER || this == COMMIT_AS_TIMER;
  }

  public static Link kindOf(long field) {
    for (Link kind : ALL) {
      if (kind.code == (field & ~OURS) >>> ID_BITS) {
        return kind;
      }
    }
    throw new IllegalStateException(
        "a record has a link of kind %d, which this version does not know"
            .formatted((field & ~OURS) >>> ID_BITS));
  }

  public static long idOf(long field) {
    return field & ((1L << ID_BITS) - 1);
  }
}
