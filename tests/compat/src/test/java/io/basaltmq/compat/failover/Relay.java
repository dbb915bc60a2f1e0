package io.basaltmq.compat.failover;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.harness.Ports;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;

/**
 * Passes TCP connections on to a loopback port. A connection that is cut goes silent, as in a
 * partition: neither its bytes nor its end get through until it is mended.
 */
final class Relay implements AutoCloseable {
  private static final Duration CUT_POLL = Duration.ofMillis(10);

  private final ServerSocket listener;
  private final int target;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final LongPredicate isCut;

  /** {@code isCut} is given the first eight bytes that the connection's client sent. */
  Relay(int port, int target, LongPredicate isCut) {
    this.target = target;
    this.isCut = isCut;
    try {
      listener = new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    background(this::accept);
  }

  String address() {
    return Ports.address(listener.getLocalPort());
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Socket client = listener.accept();
      background(() -> serve(client));
    }
  }

  private void serve(Socket client) throws IOException {
    try (client;
        var server = new Socket()) {
      sockets.addAll(List.of(client, server));
      long first = new DataInputStream(client.getInputStream()).readLong();
      awaitMended(first);
      server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
      server.getOutputStream().write(Longs.toByteArray(first));
      background(() -> pump(server, client, first));
      pump(client, server, first);
    } finally {
      sockets.removeIf(Socket::isClosed);
    }
  }

  private void pump(Socket from, Socket to, long first) throws IOException {
    try (from;
        to) {
      try {
        to.setTcpNoDelay(true);
        byte[] bytes = new byte[64 << 10];
        for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
          awaitMended(first);
          to.getOutputStream().write(bytes, 0, count);
        }
      } finally {
        awaitMended(first);
      }
    }
  }

  private void awaitMended(long first) {
    while (isCut.test(first) && !listener.isClosed()) {
      Uninterruptibles.sleepUninterruptibly(CUT_POLL);
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void background(Task task) {
    var thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException ended) {
                // Each task ends with a socket of its own, which is all that there is to tell.
              }
            },
            "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
