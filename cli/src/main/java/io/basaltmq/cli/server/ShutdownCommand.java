package io.basaltmq.cli.server;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bin/mqshutdown}. */
@Command(
    name = "mqshutdown",
    description =
        "Stops every server of one kind that was started with this user's home, and waits until"
            + " they are gone.")
public final class ShutdownCommand implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration POLL = Duration.ofMillis(20);

  /** RocketMQ's status for it. */
  private static final int NONE_RUNNING = 255;

  private final Terminal terminal;

  @Parameters(paramLabel = "KIND", description = "One of ${COMPLETION-CANDIDATES}.")
  Role role = Role.BROKER;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help, and exit.")
  boolean help;

  public ShutdownCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    List<PidFiles.Entry> servers = PidFiles.inUserHome().running(role);
    if (servers.isEmpty()) {
      terminal.out().println("No " + role.program() + " running.");
      return NONE_RUNNING;
    }
    for (PidFiles.Entry server : servers) {
      // A handle is bound to one birth, so checking after taking it leaves no gap for a new owner.
      ProcessHandle.of(server.pid())
          .filter(process -> server.isRunning())
          .ifPresent(process -> signal(process, server));
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    int status = ExitCode.OK;
    for (PidFiles.Entry server : servers) {
      while (server.isRunning() && deadline - System.nanoTime() > 0) {
        Uninterruptibles.sleepUninterruptibly(POLL);
      }
      if (server.isRunning()) {
        terminal.err().printf("%s still runs after %d s.%n", name(server), PATIENCE.toSeconds());
        status = ExitCode.SOFTWARE;
      } else {
        terminal.out().println(name(server) + " has stopped.");
      }
    }
    return status;
  }

  private void signal(ProcessHandle process, PidFiles.Entry server) {
    if (process.destroy()) {
      terminal.out().println("Send shutdown request to " + name(server) + " OK");
    } else {
      terminal.warn(name(server) + " cannot be signalled. Is it another user's?");
    }
  }

  private String name(PidFiles.Entry server) {
    return role.program() + "(" + server.pid() + ")";
  }
}
