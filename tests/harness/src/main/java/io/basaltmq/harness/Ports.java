package io.basaltmq.harness;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/**
 * Hands out loopback ports from below the ephemeral range, so that no outgoing connection takes one
 * while its server restarts.
 */
public final class Ports {
  public static final String LOOPBACK = "127.0.0.1";

  private static final int FIRST = 20_002;
  private static final int BLOCK_SIZE = 4;
  private static final int BLOCKS = 3_000;

  /** Held until this JVM exits: they keep other runs on the machine out of our blocks. */
  private static final List<DatagramSocket> claims = new ArrayList<>();

  private static int nextBlock = (int) (ProcessHandle.current().pid() * 101 % BLOCKS);

  private Ports() {}

  /**
   * A free port, with {@code port - 2} (VIP), {@code port - 1} (our console) and {@code port + 1}
   * (replication) free too.
   */
  public static synchronized int reserve() {
    for (int tried = 0; tried < BLOCKS; tried++) {
      int port = FIRST + nextBlock * BLOCK_SIZE;
      nextBlock = (nextBlock + 1) % BLOCKS;
      if (claim(port)) {
        return port;
      }
    }
    throw new IllegalStateException("No free block of loopback ports from " + FIRST);
  }

  /** Like {@link #reserve}, with this many ports from it on free too. */
  public static synchronized int reserveRun(int count) {
    int first = reserve();
    for (int last = first, tried = 0; tried < BLOCKS; tried++) {
      if (last + 1 >= first + count) {
        return first;
      }
      int next = reserve();
      first = next == last + BLOCK_SIZE ? first : next;
      last = next;
    }
    throw new IllegalStateException("No " + count + " free loopback ports in a row from " + FIRST);
  }

  public static String address(int port) {
    return LOOPBACK + ":" + port;
  }

  private static boolean claim(int port) {
    try {
      // In UDP, which no server uses.
      claims.add(new DatagramSocket(port, InetAddress.getLoopbackAddress()));
      for (int needed : new int[] {port - 2, port - 1, port, port + 1}) {
        bind(needed).close();
      }
      return true;
    } catch (IOException taken) {
      return false;
    }
  }

  private static ServerSocket bind(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }
}
