package io.basaltmq.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A process with its output in a file. It is killed when closed, or when this JVM exits. */
public final class ChildProcess implements AutoCloseable {
  /** Generous, since it only matters when something is wrong, and a loaded machine is slow. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration POLL = Duration.ofMillis(20);
  private static final Set<ChildProcess> running = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> running.forEach(ChildProcess::kill), "kill-children"));
  }

  private final Process process;
  private final String command;
  private final Path outputFile;

  private ChildProcess(Process process, String command, Path outputFile) {
    this.process = process;
    this.command = command;
    this.outputFile = outputFile;
  }

  /** Starts the process, with both of its output streams replacing {@code outputFile}. */
  public static ChildProcess start(ProcessBuilder builder, Path outputFile) {
    try {
      Process process =
          builder.redirectErrorStream(true).redirectOutput(outputFile.toFile()).start();
      var child = new ChildProcess(process, String.join(" ", builder.command()), outputFile);
      running.add(child);
      process.getOutputStream().close();
      return child;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** User and system time so far, of a process that is still alive. */
  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow(() -> failure("reports no CPU time"));
  }

  /** Everything printed so far. */
  public String output() {
    try {
      return new String(Files.readAllBytes(outputFile), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until {@code text} is printed. If it never is, kills the process and throws. */
  public void awaitOutput(String text) {
    long start = System.nanoTime();
    boolean exited = false;
    while (!output().contains(text)) {
      if (exited || System.nanoTime() - start > PATIENCE.toNanos()) {
        kill();
        String how = exited ? "exited with " + process.exitValue() : "timed out";
        throw failure(how + " before printing \"" + text + "\"");
      }
      exited = exitsWithin(POLL);
    }
  }

  /** Waits for the exit status. If the process goes on instead, kills it and throws. */
  public int awaitExit() {
    if (!exitsWithin(PATIENCE)) {
      kill();
      throw failure("did not exit");
    }
    return process.exitValue();
  }

  /** Sends SIGTERM and waits for the exit status. */
  public int terminate() {
    process.destroy();
    return awaitExit();
  }

  /** Sends SIGSTOP. */
  public void pause() {
    signal("STOP");
  }

  public void resume() {
    signal("CONT");
  }

  private void signal(String name) {
    if (!process.isAlive()) {
      throw failure("has ended before SIG" + name);
    }
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw failure("was not sent SIG" + name);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends SIGKILL, also to whatever the process has started, and waits until it is gone. */
  public void kill() {
    // Once it has been reaped, its id and so its descendants may be someone else's.
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
    }
    running.remove(this);
  }

  @Override
  public void close() {
    kill();
  }

  private boolean exitsWithin(Duration time) {
    try {
      return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      kill();
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + command, e);
    }
  }

  private IllegalStateException failure(String what) {
    return new IllegalStateException(command + " " + what + ". Its output:\n" + output());
  }
}
