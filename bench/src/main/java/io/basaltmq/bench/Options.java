package io.basaltmq.bench;

import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line, and what it asks for. A value that makes no sense throws when asked for. */
@Command(
    name = "bench/run",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    description = "Measures BasaltMQ and stock RocketMQ in turn. See docs/performance.md.")
final class Options {
  enum WorkloadName {
    SEND,
    DRAIN,
    POP,
    REPLICATED_SEND,
    TIMER_BURST,
    TIMER_LATENESS,
    TIMER_BACKLOG,
    TIMER_SWITCH,
    TRANSACTIONS,
    TRANSACTION_BACKLOG;

    /** Picocli accepts this spelling too. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** The run keeps these, to stay on loopback and to know which files to delete. */
  private static final Set<String> RESERVED_KEYS =
      Set.of("brokerName", "brokerIP1", "brokerIP2", "bindAddress", "listenPort", "namesrvAddr");

  @Option(
      names = "--products",
      split = ",",
      paramLabel = "NAME",
      description = "basalt, stock (default: both)")
  List<Product> products = List.of(Product.BASALT, Product.STOCK);

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES} (default: send, drain)")
  List<WorkloadName> workloads = List.of(WorkloadName.SEND, WorkloadName.DRAIN);

  @Option(
      names = "--duration",
      paramLabel = "SECONDS",
      description =
          "How long sends, lateness and transactions are measured (default: ${DEFAULT-VALUE})")
  int durationSeconds = 15;

  @Option(
      names = "--backlog",
      paramLabel = "MESSAGES",
      description = "How much is drained (default: ${DEFAULT-VALUE})")
  int backlog = 1_000_000;

  @Option(
      names = "--pop-backlog",
      paramLabel = "MESSAGES",
      description = "How much is popped (default: ${DEFAULT-VALUE})")
  int popBacklog = 300_000;

  @Option(names = "--batch-acks", description = "Acknowledge a pop's messages together")
  boolean batchAcks;

  @Option(
      names = "--max-warmup",
      paramLabel = "SECONDS",
      description = "The longest wait for a quiet JIT (default: ${DEFAULT-VALUE})")
  int warmupSecondsMax = 120;

  @Option(
      names = "--connections",
      paramLabel = "N",
      description = "Connections to the broker (default: ${DEFAULT-VALUE})")
  int connections = 4;

  @Option(
      names = "--in-flight",
      paramLabel = "N",
      description = "Unanswered requests on each connection (default: ${DEFAULT-VALUE})")
  int inFlightEach = 64;

  @Mixin PendingOptions pending = new PendingOptions();

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A broker.conf line for both")
  Map<String, String> settings = new TreeMap<>();

  @Option(names = "--basalt-set", paramLabel = "KEY=VALUE", description = "For BasaltMQ only")
  Map<String, String> basaltSettings = new TreeMap<>();

  @Option(names = "--stock-set", paramLabel = "KEY=VALUE", description = "For stock only")
  Map<String, String> stockSettings = new TreeMap<>();

  @Option(
      names = "--jvm",
      split = " ",
      paramLabel = "FLAG",
      description = "JVM flags for both brokers")
  List<String> flags = new ArrayList<>();

  @Option(
      names = "--basalt-jvm",
      split = " ",
      paramLabel = "FLAG",
      description = "For BasaltMQ only")
  List<String> basaltFlags = new ArrayList<>();

  @Option(names = "--stock-jvm", split = " ", paramLabel = "FLAG", description = "For stock only")
  List<String> stockFlags = new ArrayList<>();

  @Option(
      names = "--dir",
      paramLabel = "PATH",
      description = "Where stores are made (default: bench/target/stores)")
  @Nullable Path directory;

  @Option(
      names = "--disk",
      paramLabel = "GIB",
      description = "The most that a store, or a pair, may grow to (default: ${DEFAULT-VALUE})")
  int diskGibibytes = 20;

  /** The script acts on this; it is here to be accepted and listed. */
  @Option(names = "--no-build", description = "Run what is already built")
  boolean noBuild;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this")
  boolean help;

  List<Contender> contenders() {
    return products.stream().distinct().map(this::contender).toList();
  }

  List<Workload> workloads() {
    return workloads.stream().distinct().map(this::workload).toList();
  }

  Trial trial() {
    return new Trial(
        directory != null ? directory : Checkout.root().resolve("bench/target/stores"),
        disk(),
        within("--connections", connections, 1, 256),
        within("--in-flight", inFlightEach, 1, InFlight.CAPACITY_MAX),
        Duration.ofSeconds(within("--max-warmup", warmupSecondsMax, 1, 3600)));
  }

  private DiskBudget disk() {
    return new DiskBudget(within("--disk", diskGibibytes, DiskBudget.OVERHEAD_GIB + 1, 1024));
  }

  private Workload workload(WorkloadName name) {
    return switch (name) {
      case SEND -> send();
      case DRAIN -> drain();
      case POP -> pop();
      case REPLICATED_SEND -> replicatedSend();
      case TIMER_BURST -> pending.burst(disk());
      case TIMER_LATENESS -> pending.lateness(duration());
      case TIMER_BACKLOG -> pending.timerBacklog(disk());
      case TIMER_SWITCH -> pending.timerSwitch(disk());
      case TRANSACTIONS -> pending.pairs(duration());
      case TRANSACTION_BACKLOG -> pending.transactionBacklog(disk());
    };
  }

  private Duration duration() {
    return Duration.ofSeconds(within("--duration", durationSeconds, 1, 3600));
  }

  private SendWorkload send() {
    return new SendWorkload(duration(), connections, inFlightEach);
  }

  private Workload replicatedSend() {
    if (disk().half().messages() <= 0) {
      throw new IllegalArgumentException("Two stores do not fit in --disk " + diskGibibytes + ".");
    }
    return new ReplicatedSendWorkload(send());
  }

  private Workload drain() {
    var drain = new DrainWorkload(within("--backlog", backlog, 1, Integer.MAX_VALUE), connections);
    if (drain.messages() > disk().messages()) {
      throw new IllegalArgumentException(
          "--backlog " + backlog + " does not fit in --disk " + diskGibibytes + ".");
    }
    return drain;
  }

  private Workload pop() {
    if (within("--pop-backlog", popBacklog, 1, Integer.MAX_VALUE)
        > disk().messages() - PopWorkload.WARMUP_ROUND) {
      throw new IllegalArgumentException(
          "--pop-backlog " + popBacklog + " does not fit in --disk " + diskGibibytes + ".");
    }
    return new PopWorkload(popBacklog, connections, batchAcks, pending.engines);
  }

  private Contender contender(Product product) {
    if (product == Product.STOCK_4) {
      throw new IllegalArgumentException("--products takes basalt and stock.");
    }
    boolean stock = product == Product.STOCK;
    Map<String, String> merged = new TreeMap<>(settings);
    merged.putAll(stock ? stockSettings : basaltSettings);
    for (String key : merged.keySet()) {
      if (RESERVED_KEYS.contains(key) || key.startsWith("storePath")) {
        throw new IllegalArgumentException(
            "The benchmark sets " + key + " itself. Only the stores can move, with --dir.");
      }
    }
    List<String> extraFlags =
        Stream.concat(flags.stream(), (stock ? stockFlags : basaltFlags).stream())
            .filter(flag -> !flag.isEmpty())
            .toList();
    return Contender.of(product, merged, extraFlags);
  }

  static int within(String option, int value, int min, int max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(
          option + " must be from " + min + " to " + max + ", but is " + value + ".");
    }
    return value;
  }
}
