package io.basaltmq.compat.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.harness.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a server printed and logged. */
public final class ServerLogs {
  private static final int TAIL_CHARS = 3_000;

  private ServerLogs() {}

  /** The directory that stock logs to. */
  public static Path directory(Path userHome) {
    return userHome.resolve("logs/rocketmqlogs");
  }

  public static String ofBroker(Server server) {
    return read(directory(server.home()).resolve("broker.log"));
  }

  public static List<String> errorsOfBroker(Server server) {
    return ofBroker(server).lines().filter(line -> line.contains(" ERROR ")).toList();
  }

  /** For a failed test, whose servers' files are about to be deleted. */
  static void printTail(String test, Server server) {
    Path logs = directory(server.home());
    for (Path file :
        List.of(
            server.home().resolve("output.txt"),
            logs.resolve("broker.log"),
            logs.resolve("controller.log"),
            logs.resolve("namesrv.log"))) {
      if (Files.exists(file)) {
        String text = read(file);
        String tail = text.substring(Math.max(0, text.length() - TAIL_CHARS));
        System.err.printf("--- %s: the end of %s%n%s%n", test, file, tail);
      }
    }
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
