package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.time.InstantSource;

/** One encoded send header per queue, in which only digits change from message to message. */
final class SendFrames {
  private static final long BORN_PLACEHOLDER = 9_999_999_999_999L;
  private static final int BORN_DIGITS = 13;

  private final Template[] templates;
  private final Messages messages;
  private final InstantSource clock;

  SendFrames(int queues, Messages messages, InstantSource clock) {
    this.templates = new Template[queues];
    this.messages = messages;
    this.clock = clock;
    for (int queue = 0; queue < queues; queue++) {
      templates[queue] = new Template(queue);
    }
  }

  void put(ByteBuffer out, int opaque, int queue, int sequence) {
    out.put(templates[queue].patched(opaque, clock.millis(), sequence));
    messages.putBody(out, sequence);
  }

  private static final class Template {
    private final byte[] head;
    private final int opaqueAt;
    private final int bornAt;
    private final int keyAt;
    private long bornMillis = BORN_PLACEHOLDER;

    Template(int queue) {
      String key =
          Messages.KEY_PREFIX + "X".repeat(Messages.KEY_BYTES - Messages.KEY_PREFIX.length());
      String header = Requests.send(InFlight.FIRST_OPAQUE, queue, BORN_PLACEHOLDER, key);
      head = Requests.frameHead(header, Messages.BODY_BYTES);
      opaqueAt = Requests.PREFIX_BYTES + header.indexOf(String.valueOf(InFlight.FIRST_OPAQUE));
      bornAt = Requests.PREFIX_BYTES + header.indexOf(String.valueOf(BORN_PLACEHOLDER));
      keyAt = Requests.PREFIX_BYTES + header.indexOf(key);
    }

    byte[] patched(int opaque, long nowMillis, int sequence) {
      patchDigits(opaqueAt, InFlight.OPAQUE_DIGITS, opaque);
      Messages.patchKey(head, keyAt, sequence);
      if (nowMillis != bornMillis) {
        bornMillis = nowMillis;
        patchDigits(bornAt, BORN_DIGITS, nowMillis);
      }
      return head;
    }

    private void patchDigits(int at, int digits, long value) {
      long rest = value;
      for (int i = at + digits - 1; i >= at; i--) {
        head[i] = (byte) ('0' + rest % 10);
        rest /= 10;
      }
    }
  }
}
