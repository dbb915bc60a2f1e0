package io.basaltmq.bench;

import io.basaltmq.harness.Product;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/** The command behind {@code bench/run}. Results go to standard output, progress to the other. */
public final class Main {
  private static final int FAILED = 1;
  private static final int BAD_USAGE = 2;
  private static final int CLEAN_UP_SECONDS_MAX = 60;

  private Main() {}

  public static void main(String[] arguments) {
    var finished = new CountDownLatch(1);
    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> unwind(main, finished), "unwind"));
    int status;
    try {
      status = run(arguments);
    } finally {
      finished.countDown();
    }
    System.exit(status);
  }

  static CommandLine parser(Options options) {
    return new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
  }

  private static int run(String[] arguments) {
    var options = new Options();
    CommandLine parser = parser(options);
    Trial trial;
    List<Contender> contenders;
    List<Workload> workloads;
    try {
      if (parser.parseArgs(arguments).isUsageHelpRequested()) {
        parser.usage(System.out);
        return 0;
      }
      trial = options.trial();
      contenders = options.contenders();
      workloads = options.workloads();
    } catch (CommandLine.ParameterException | IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\nSee bench/run --help.");
      return BAD_USAGE;
    }
    try {
      return compare(trial, contenders, workloads) ? 0 : FAILED;
    } catch (BenchFailure | IllegalStateException | UncheckedIOException | IOException e) {
      String reason = e instanceof IOException ? e.toString() : e.getMessage();
      System.err.println(Thread.interrupted() ? "Stopped." : "BENCHMARK FAILED: " + reason);
      return FAILED;
    }
  }

  /** Returns false if BasaltMQ broke a promise. Stock's faults are among what is measured. */
  private static boolean compare(Trial trial, List<Contender> contenders, List<Workload> workloads)
      throws IOException {
    FileStore disk = Files.getFileStore(Files.createDirectories(trial.directory()));
    trial.disk().requireRoomOn(disk);
    printSetUp(disk);
    boolean sound = true;
    for (Workload workload : workloads) {
      List<Contender> entrants =
          contenders.stream().flatMap(product -> workload.entrants(product).stream()).toList();
      if (entrants.isEmpty()) {
        System.err.println("Skipped, as it is for BasaltMQ only: " + workload.title());
      }
      sound &= run(trial, entrants, workload);
    }
    return sound;
  }

  private static boolean run(Trial trial, List<Contender> entrants, Workload workload) {
    boolean sound = true;
    Map<String, Figures> results = new LinkedHashMap<>();
    try {
      for (Contender entrant : entrants) {
        System.err.println("Running " + entrant.name() + ", " + workload.title());
        Figures figures = trial.run(entrant, workload);
        results.put(entrant.name(), figures);
        if (entrant.product() == Product.BASALT && figures.isFaulty()) {
          System.err.println("BENCHMARK FAILED: a message was early, lost, doubled or miscounted.");
          sound = false;
        }
      }
    } finally {
      if (!results.isEmpty()) {
        System.out.print("\n" + Report.table(workload.title(), results));
        entrants.forEach(entrant -> System.out.println("  " + entrant.describe()));
      }
    }
    return sound;
  }

  private static void printSetUp(FileStore disk) {
    System.out.printf(
        "%s cores, %s MiB of memory, stores on %s, %s %s, Java %s%n",
        Runtime.getRuntime().availableProcessors(),
        Contender.memoryMebibytes(),
        disk.type(),
        System.getProperty("os.name"),
        System.getProperty("os.version"),
        Runtime.version());
  }

  /** On Ctrl-C, holds the JVM until the main thread has deleted what may be gigabytes of store. */
  private static void unwind(Thread main, CountDownLatch finished) {
    main.interrupt();
    try {
      if (!finished.await(CLEAN_UP_SECONDS_MAX, TimeUnit.SECONDS)) {
        System.err.println("Gave up waiting for the store to be deleted.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
