package io.basaltmq.compat.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Longs;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.harness.Server;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;

/** A raw connection to a master's replication port. */
final class FakeSlave implements AutoCloseable {
  private final Socket socket;
  private final DataInputStream in;

  FakeSlave(Server master) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), master.port() + 1);
    socket.setSoTimeout(Patience.LIMIT_MILLIS);
    in = new DataInputStream(socket.getInputStream());
  }

  void report(long offset) throws IOException {
    write(Longs.toByteArray(offset));
  }

  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** Reads one frame, and gives the offset after it. */
  long read() throws IOException {
    long offset = in.readLong();
    return offset + in.readNBytes(in.readInt()).length;
  }

  /** Reads until it has this text, and gives the offset after that frame. */
  long readUntil(String text) throws IOException {
    for (int frames = 0; frames < 1000; frames++) {
      long offset = in.readLong();
      byte[] bytes = in.readNBytes(in.readInt());
      if (new String(bytes, ISO_8859_1).contains(text)) {
        return offset + bytes.length;
      }
    }
    throw new AssertionError(text + " was never sent");
  }

  void awaitClosed() throws IOException {
    in.transferTo(OutputStream.nullOutputStream());
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
