package io.basaltmq.remoting.protocol;

/** RocketMQ releases, by the ordinal that a header carries. */
public final class ProtocolVersion {
  public static final int V4_9_4 = 401;
  public static final int V5_0_0 = 413;
  public static final int V5_5_0 = 513;

  /** What we report. */
  public static final int CURRENT = V5_5_0;

  private ProtocolVersion() {}
}
