package io.basaltmq.remoting.transport;

import io.basaltmq.remoting.tls.ClientTls;
import io.basaltmq.remoting.tls.ServerTls;
import io.netty.handler.ssl.JdkSslContext;
import java.io.IOException;
import java.net.Socket;
import java.util.Properties;

/** The same bounds, with TLS in between. */
class TlsMemoryTest extends MemoryTest {
  private static final ServerTls SERVER = ServerTls.from(new Properties());
  private static final ClientTls CLIENT = ClientTls.from(new Properties(), true);

  @Override
  Entrance entrance() {
    return new Entrance(SERVER, false);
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
}
