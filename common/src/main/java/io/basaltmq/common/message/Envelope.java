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

  /** A value of {@link Link#to}, or 0. */
  public long link;

  public Envelope(byte[] topic, Host bornHost) {
    this.topic = topic;
    this.bornHost = bornHost;
  }

  /** The envelope of a copy of the record that goes to this queue. */
  public static Envelope ofCopy(MessageRecord record, byte[] topic, int queueId) {
    var envelope = new Envelope(topic, record.bornHost());
    envelope.queueId = queueId;
    envelope.flag = record.flag();
    envelope.sysFlag = record.sysFlag();
    envelope.bornAtMillis = record.bornAtMillis();
    envelope.reconsumeTimes = record.reconsumeTimes();
    return envelope;
  }
}
