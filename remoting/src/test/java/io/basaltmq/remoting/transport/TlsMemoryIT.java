package io.basaltmq.remoting.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Bytes;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.remoting.tls.ClientTls;
import io.basaltmq.remoting.tls.ServerTls;
import io.netty.handler.ssl.JdkSslContext;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The same bounds, with TLS in between. */
@Tag("slow")
class TlsMemoryIT extends MemoryTest {
  private static final ServerTls SERVER = ServerTls.from(new Properties());
  private static final ClientTls CLIENT = ClientTls.from(new Properties(), true);

  @Override
  ListenerSettings listening() {
    return new ListenerSettings(SERVER, false, Limit.NONE);
  }

  @Override
  ClientTls clientTls() {
    return CLIENT;
  }

  @Override
  Socket wrap(Socket connected) throws IOException {
    var context = (JdkSslContext) CLIENT.context().orElseThrow();
    return context
        .context()
        .getSocketFactory()
        .createSocket(connected, "127.0.0.1", connected.getPort(), true);
  }

  @Test
  void aSlowReaderOfALargeReplyHasNotStalled() throws Exception {
    try (Socket slow = knownPeer()) {
      slow.getOutputStream().write(frame(DOWNLOAD, 0));
      var in = new DataInputStream(slow.getInputStream());
      byte[] piece = new byte[64 << 10];
      for (int left = in.readInt(); left > 0; left -= piece.length) {
        in.readFully(piece, 0, Math.min(left, piece.length));
        Thread.sleep(15);
      }
      assertThat(firstPeer.join().isOpen()).isTrue();
    }
  }

  @Test
  void aPeerThatReadsNothingIsSoonNotRead() throws IOException {
    byte[] pings = Bytes.concat(Collections.nCopies(500, frame(PING, 0)).toArray(byte[][]::new));
    var written = new AtomicLong();
    try (Socket deaf = knownPeer()) {
      var writer =
          new Thread(
              () -> {
                try {
                  while (true) {
                    deaf.getOutputStream().write(pings);
                    written.addAndGet(pings.length);
                  }
                } catch (IOException closed) {
                  // That ends the test.
                }
              });
      writer.start();
      var before = new AtomicLong(-1);
      await()
          .atMost(Duration.ofSeconds(20))
          .pollInterval(Duration.ofMillis(500))
          .until(
              () -> {
                assertThat(budgets.requests().used()).isLessThan(1 << 20);
                assertThat(budgets.replies().used()).isLessThan(2 << 20);
                return before.getAndSet(written.get()) == written.get();
              });
      assertThat(written.get()).isBetween(1L, 64L << 20);
      firstPeer.join().close();
    }
  }
}
