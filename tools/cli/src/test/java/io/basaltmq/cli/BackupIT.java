package io.basaltmq.cli;

import static io.basaltmq.cli.InProcess.against;
import static io.basaltmq.cli.InProcess.assertRefused;
import static io.basaltmq.cli.InProcess.basalt;
import static io.basaltmq.cli.InProcess.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.HostAndPort;
import io.basaltmq.broker.core.admin.BackupAdmin;
import io.basaltmq.cli.Shell.Result;
import io.basaltmq.cli.admin.RemoteStore;
import io.basaltmq.cli.client.Broker;
import io.basaltmq.cli.client.ClientOptions;
import io.basaltmq.cli.client.ClusterConnections;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.store.file.StoreLayout;
import io.basaltmq.store.file.inspect.ProgressListener;
import io.basaltmq.store.rocksdb.backup.Backup;
import io.basaltmq.store.rocksdb.backup.BackupSource;
import io.basaltmq.store.rocksdb.backup.Manifest;
import io.basaltmq.store.rocksdb.backup.Restore;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The shared broker deletes each segment as soon as it is full. */
@Tag("slow")
class BackupIT {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int FAR_TIMERS = 5;
  private static final ProgressListener SILENT = (activity, done, total) -> {};

  @AutoClose private static final CloseStack SERVERS = new CloseStack();
  private static Server nameServer;
  private static Server broker;
  private static RawClient client;

  @TempDir Path scratch;

  @BeforeAll
  static void start() {
    nameServer = SERVERS.push(QuickServers.nameServer());
    ServerSpec spec =
        QuickServers.broker("broker-a")
            .with("fileReservedTime", 0)
            .with(
                "deleteWhen",
                IntStream.range(0, 24).mapToObj("%02d"::formatted).collect(joining(";")))
            .with("cleanResourceInterval", 300)
            .with("flushIntervalCommitLog", 50)
            .with("flushConsumerOffsetInterval", 3_600_000);
    broker = SERVERS.push(Server.started(spec, nameServer));
    client = SERVERS.push(new RawClient(broker));
  }

  @Test
  void aBackupUnderLoadRestoresAllAndRepeatsNothing() throws IOException {
    for (int i = 0; i < FAR_TIMERS; i++) {
      client.sendLater("Far", Duration.ofHours(1), "far " + i);
      client.send("Idle", "expires");
    }
    client.createGroup("billing", 1);
    client.commitOffset("billing", "Idle", 3);
    long before = client.status().logEnd();
    Path plain = scratch.resolve("plain");
    Path overtaken = scratch.resolve("overtaken");
    var load = new Load(broker);
    try (load;
        ClusterConnections session = session()) {
      awaitStartPast(before);
      Result taken = against(nameServer, "backup", plain, "-b", "broker-a");
      assertThat(taken.output()).contains("Backed up broker-a into " + plain);
      assertThat(taken.status()).isZero();

      var source = new Overtaken(remoteStore(session));
      Backup.take(source, overtaken, InstantSource.system(), SILENT);
      assertThat(source.misses).isGreaterThanOrEqualTo(2);
      assertThat(source.snapshots).isGreaterThanOrEqualTo(2);

      for (int i = 0; i < 10; i++) {
        assertThat(
                json(0, "store", "verify", broker.storeDirectory()).get(0).get("records").asLong())
            .isPositive();
        assertThat(json(0, "store", "dump", broker.storeDirectory(), "--limit", 0)).isNotEmpty();
      }
    }
    checkRestored(plain, load);
    checkRestored(overtaken, load);
  }

  private void checkRestored(Path backup, Load load) {
    String name = "from-" + backup.getFileName();
    try (Server restored =
        Server.prepare(
            QuickServers.broker(name).with("mappedFileSizeCommitLog", 1 << 20), nameServer)) {
      Path store = restored.storeDirectory();
      JsonNode summary = json(0, "restore", backup, store).get(0);
      long end = summary.get("logEnd").asLong();
      assertThat(summary.get("logStart").asLong()).isPositive();
      assertThat(basalt("store", "verify", store).output()).contains("is sound");
      restored.start();
      try (var copy = new RawClient(restored)) {
        assertThat(copy.maxOffset("Orders")).isEqualTo(below(end, load.sent));
        assertThat(copy.maxOffset("Idle")).isEqualTo(FAR_TIMERS);
        assertThat(copy.committedOffset("billing", "Idle")).isEqualTo(3);
        assertThat(against(nameServer, "groups", "-b", name).output()).contains("billing");

        // Offsets count also the deliveries that have expired, so one too many or too few would
        // show.
        await().atMost(PATIENCE).until(() -> pending(copy, "timers") == FAR_TIMERS);
        assertThat(copy.maxOffset("Fired")).isEqualTo(below(end, load.timers));
        assertThat(copy.maxOffset("Far")).isZero();
        assertThat(pending(copy, "transactions")).isPositive();
        assertThat(copy.maxOffset("Paid") + pending(copy, "transactions"))
            .isEqualTo(below(end, load.transactions));

        List<JsonNode> fired =
            json(0, "store", "dump", store, "-t", "Fired", "--limit", 0).stream()
                .filter(record -> record.get("topic").asText().equals("Fired"))
                .toList();
        assertThat(fired)
            .extracting(record -> record.get("detail").asText())
            .doesNotHaveDuplicates();
        assertThat(fired).anyMatch(record -> record.get("logOffset").asLong() >= end);
      }
      assertRefused(
          against(nameServer, "backup", scratch.resolve("which")), "Choose one with --broker");
      assertRefused(basalt("restore", backup, store), "needs an empty store");
      assertThat(restored.stop()).isEqualTo(143);
    }
  }

  @Test
  void aBackupThatIsNotWholeIsRefusedAndTheStoreUntouched() throws IOException {
    Path backup = backup();
    Path store = scratch.resolve("store");
    assertThat(basalt("restore", backup, store, "--dry-run").output()).contains("is whole");
    assertRefused(
        against(nameServer, "backup", backup, "-b", "broker-a"), "needs an empty directory");
    assertRefused(basalt("restore", scratch, store), "is not a backup");

    Path segment = backup.resolve("log/%020d".formatted(Manifest.read(backup).logStart()));
    for (Path file : List.of(segment, backup.resolve("metadata"), backup.resolve("manifest"))) {
      Trees.flipByte(file, 20);
      assertRefused(basalt("restore", backup, store), file.toString());
      assertRefused(basalt("restore", backup, "--dry-run"), "is damaged");
      Trees.flipByte(file, 20);
    }
    Files.delete(segment);
    assertRefused(basalt("restore", backup, store), segment + " is missing");
    Trees.overwrite(backup.resolve("manifest"), "format=".length(), new byte[] {'9'});
    assertRefused(basalt("restore", backup, store), "has format 9");
    assertThat(store).doesNotExist();
  }

  @Test
  void anInterruptedBackupIsNeverRestored() throws IOException {
    client.send("Any", "x");
    Path backup = scratch.resolve("backup");
    try (ClusterConnections session = session()) {
      BackupSource source = remoteStore(session);
      assertThatThrownBy(
              () ->
                  Backup.take(
                      source, backup, InstantSource.system(), failingAt("Checking the log")))
          .hasMessage("interrupted");
    }
    assertRefused(basalt("restore", backup, scratch.resolve("store")), "is unfinished");
  }

  @Test
  void anInterruptedRestoreLeavesNothingThatStarts() throws IOException {
    Path backup = backup();
    try (Server target = Server.prepare(QuickServers.broker("never"), nameServer);
        RocksRuntime rocks = RocksRuntime.load(scratch.resolve("native"), 16 << 20)) {
      Path store = target.storeDirectory();
      var restore = new Restore(backup, failingAt("Restoring the log"));
      assertThatThrownBy(() -> restore.into(StoreLayout.of(store), rocks))
          .hasMessage("interrupted");
      assertThat(target.launch().awaitExit()).isEqualTo(1);
      assertThat(target.output()).contains("A restore into " + store + " has not finished");
      assertRefused(basalt("restore", backup, "-c", target.configFile()), "has not finished");
      assertThat(basalt("store", "verify", store).status()).isEqualTo(3);
    }
  }

  @Test
  void theBrokerRefusesReadsThatMakeNoSense() {
    client.send("Any", "x");
    BackupAdmin.State state =
        client.ok(RequestCode.BACKUP_STATE, Map.of()).header(BackupAdmin.State.class);
    String run = state.run();
    assertThat(
            client
                .ask(RequestCode.BACKUP_READ_LOG, new BackupAdmin.LogRange("earlier", 0, 1))
                .remark())
        .contains("has restarted");
    for (long[] range : new long[][] {{-1, 1}, {1, 1}, {state.logStart(), Long.MAX_VALUE}}) {
      assertThat(
              client
                  .ask(
                      RequestCode.BACKUP_READ_LOG,
                      new BackupAdmin.LogRange(run, range[0], range[1]))
                  .remark())
          .contains("cannot read");
    }
    assertThat(
            client
                .ask(RequestCode.BACKUP_READ_METADATA, new BackupAdmin.MetadataPage(run, 1))
                .remark())
        .contains("does not come next");
    try (var peers = new CloseStack()) {
      List<RawClient> readers =
          Stream.generate(() -> peers.push(new RawClient(broker))).limit(5).toList();
      readers.forEach(
          reader ->
              reader.ok(RequestCode.BACKUP_READ_METADATA, new BackupAdmin.MetadataPage(run, 0)));
      var second = new BackupAdmin.MetadataPage(run, 1);
      assertThat(readers.get(0).ask(RequestCode.BACKUP_READ_METADATA, second).remark())
          .contains("at most 4 backups");
      assertThat(readers.get(1).ok(RequestCode.BACKUP_READ_METADATA, second).body()).isEmpty();
    }
  }

  /** Lets retention pass the copy twice: in its first read, and after its first snapshot. */
  private static final class Overtaken implements BackupSource {
    private final BackupSource source;
    int snapshots;
    int misses;

    Overtaken(BackupSource source) {
      this.source = source;
    }

    @Override
    public State state() throws IOException {
      return source.state();
    }

    @Override
    public byte[] readLog(long from, long to) throws IOException {
      if (misses == 0) {
        awaitStartPast(from);
      }
      byte[] piece = source.readLog(from, to);
      misses += piece.length == 0 ? 1 : 0;
      return piece;
    }

    @Override
    public void copyMetadata(OutputStream out) throws IOException {
      source.copyMetadata(out);
      if (snapshots++ == 0) {
        awaitStartPast(source.state().logEnd());
      }
    }
  }

  private Path backup() {
    client.send("Any", "x");
    Path backup = scratch.resolve("backup");
    assertThat(
            json(0, "backup", backup, "-b", "broker-a", "-n", nameServer.address())
                .get(0)
                .get("format")
                .asInt())
        .isEqualTo(1);
    return backup;
  }

  private static ClusterConnections session() throws IOException {
    return CommandLine.populateCommand(new ClientOptions(), "-n", nameServer.address()).connect();
  }

  private static BackupSource remoteStore(ClusterConnections session) throws IOException {
    return new RemoteStore(
        session, new Broker("broker-a", Optional.of(HostAndPort.fromString(broker.address()))));
  }

  /** Nothing is cleaned up after a failure, so it leaves what a kill would. */
  private static ProgressListener failingAt(String step) {
    return (activity, done, total) -> {
      if (activity.equals(step)) {
        throw new IllegalStateException("interrupted");
      }
    };
  }

  private static void awaitStartPast(long logOffset) {
    await().atMost(PATIENCE).until(() -> client.status().logStart() > logOffset);
  }

  private static long below(long end, Collection<Long> logOffsets) {
    return logOffsets.stream().filter(offset -> offset < end).count();
  }

  private static long pending(RawClient broker, String store) {
    return broker.status().stores().stream()
        .filter(one -> one.name().equals(store))
        .findFirst()
        .orElseThrow()
        .pending();
  }
}
