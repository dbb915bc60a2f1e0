package io.basaltmq.cli.client;

import io.basaltmq.cli.text.Printable;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.SysFlag;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Reads the commit-log records in a broker's reply. */
public final class Records {
  private Records() {}

  public static MessageRecord at(byte[] reply, int position, String brokerName) throws IOException {
    MessageRecord record = new MessageRecord().at(ByteBuffer.wrap(reply), position);
    if (!isFramed(record)) {
      throw new IOException("Broker " + brokerName + " sent a malformed message.");
    }
    return record;
  }

  public static String printableBody(MessageRecord record) {
    return Printable.body(record.body(), (record.sysFlag() & SysFlag.COMPRESSED) != 0);
  }

  private static boolean isFramed(MessageRecord record) {
    try {
      return record.isFramed(record.logOffset());
    } catch (IndexOutOfBoundsException cutShort) {
      return false;
    }
  }
}
