package io.basaltmq.common.topic;

/** The bits of a topic's or a broker's permission. */
public final class Permission {
  /** The topic may serve as the template of automatically created ones. */
  public static final int INHERIT = 1;

  public static final int WRITE = 2;
  public static final int READ = 4;
  public static final int READ_WRITE = READ | WRITE;

  private Permission() {}

  public static boolean allows(int permission, int bit) {
    return (permission & bit) != 0;
  }
}
