package io.basaltmq.common.message;

/** The fields of a record that its sender chooses, apart from body and properties. Reusable. */
public final class Envelope {
  public byte[] topic;
  public int queueId;
  public int flag;
  public int sysFlag;
  public long bornAtMillis;
  public Host bornHost;
  public int reconsumeTimes;

  public Envelope(byte[] topic, Host bornHost) {
    this.topic = topic;
    this.bornHost = bornHost;
  }
}
