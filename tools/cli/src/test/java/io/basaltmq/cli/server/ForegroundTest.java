package io.basaltmq.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.cli.text.Terminal;
import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.ChildProcess;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ForegroundTest {
  enum Moment {
    STARTING,
    SERVING,
    CLOSING
  }

  /** Runs a server that breaks at the given moment, in a JVM of its own since that must end. */
  static final class Breaking {
    private Breaking() {}

    public static void main(String[] arguments) {
      Moment moment = Moment.valueOf(arguments[0]);
      var out = new PrintWriter(System.out, true, UTF_8);
      var process = new Foreground(ServerKind.BROKER, new Terminal(out, out));
      var broken = new UncheckedIOException(new IOException("the disk is gone"));
      process.<AutoCloseable>serve(
          List.of(),
          () -> {
            if (moment == Moment.STARTING) {
              throw new LinkageError("no native library", broken);
            }
            if (moment == Moment.SERVING) {
              var unused = CompletableFuture.runAsync(() -> process.fail(broken));
            }
            return () -> {
              throw broken;
            };
          },
          server -> List.of("serving"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFatalErrorIsPrintedAndLoggedAndEndsTheProcess(Moment moment, @TempDir Path home) {
    var java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Duser.home=" + home,
            "-Dbasaltmq.home=" + Checkout.root(),
            "-cp",
            System.getProperty("java.class.path"),
            Breaking.class.getName(),
            moment.name());
    try (ChildProcess server = ChildProcess.start(java, home.resolve("output.txt"))) {
      if (moment == Moment.CLOSING) {
        server.awaitOutput("serving");
        server.terminate();
      }
      assertThat(server.awaitExit()).isEqualTo(1);
      assertThat(server.output()).contains("stopped after a fatal error", "the disk is gone");
    }
    assertThat(home.resolve("logs/rocketmqlogs/broker.log")).content().contains("the disk is gone");
  }
}
