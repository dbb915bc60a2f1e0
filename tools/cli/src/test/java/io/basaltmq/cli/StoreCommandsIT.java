package io.basaltmq.cli;

import static io.basaltmq.cli.InProcess.assertRefused;
import static io.basaltmq.cli.InProcess.basalt;
import static io.basaltmq.cli.InProcess.json;
import static io.basaltmq.cli.QuickServers.SEGMENT_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import io.basaltmq.cli.Shell.Result;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import io.basaltmq.remoting.protocol.RequestCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker writes one store and stops. Tests that damage it do so in a copy. */
@Tag("slow")
class StoreCommandsIT {
  private static final int DAMAGED = 3;

  @AutoClose private static Server broker;

  /** The log offset of each message of Orders. They fill four segments and part of a fifth. */
  private static final List<Long> ORDERS = new ArrayList<>();

  private static long timer;
  private static String cancelled;
  private static long transaction;
  private static long end;

  @TempDir Path scratch;

  @BeforeAll
  static void writeStore() {
    // No name server need answer.
    try (Server absent = Server.prepare(ServerSpec.nameServer(Product.BASALT))) {
      broker = Server.started(QuickServers.broker("broker-a"), absent);
    }
    try (var client = new RawClient(broker)) {
      timer = client.sendLater("Later", Duration.ofHours(1), "wake\33[2J\u009b");
      transaction = client.openTransaction("Paid", "pay");
      client.commitTransaction(transaction);
      client.send("Again", "first life");
      client.sendLater("Again", Duration.ofHours(2), "never");
      cancelled = client.cancelOnlyTimerOf("Again");
      client.ok(RequestCode.DELETE_TOPIC, Map.of("topic", "Again"));
      client.send("Again", "second life");
      for (int i = 0; i < 30; i++) {
        ORDERS.add(client.send("Orders", Strings.padEnd("order " + i, 9000, '.')));
      }
      end = client.status().logEnd();
    }
    broker.stop();
  }

  @Test
  void aSoundStoreIsSaidToBeAndIsLeftAsItWas() throws IOException {
    Map<Path, String> before = Trees.fingerprint(broker.storeDirectory());
    try (var shell = new Shell()) {
      Result verified =
          shell.run("basalt", "store", "verify", "-c", broker.configFile().toString());
      assertThat(verified.output())
          .contains(" is sound. ", "from offset 0 to " + end)
          .hasLineCount(1);
      assertThat(verified.status()).isZero();
    }
    JsonNode report = json(0, "store", "verify", broker.storeDirectory()).get(0);
    assertThat(report.at("/metadata/checkpoint").asLong()).isEqualTo(end);
    assertThat(report.at("/metadata/rows/topics").asLong()).isEqualTo(4);
    assertThat(json(0, "store", "dump", broker.storeDirectory(), "--limit", 0))
        .hasSize(report.get("records").asInt());
    assertThat(Trees.fingerprint(broker.storeDirectory())).isEqualTo(before);
  }

  @Test
  void eachDamagedRecordIsNamedOnceAndTheRestIsRead() throws IOException {
    Path store = copy();
    List<Long> hit = List.of(ORDERS.get(2), ORDERS.get(9), ORDERS.get(16), ORDERS.get(29));
    Trees.flipByte(segment(store, hit.get(0)), hit.get(0) % SEGMENT_BYTES + 500);
    Trees.flipByte(segment(store, hit.get(1)), hit.get(1) % SEGMENT_BYTES + 1);
    Trees.overwrite(segment(store, hit.get(2)), hit.get(2) % SEGMENT_BYTES, new byte[4096]);
    Trees.flipByte(segment(store, hit.get(3)), hit.get(3) % SEGMENT_BYTES + 500);
    Map<Path, String> before = Trees.fingerprint(store);

    List<String> places =
        hit.stream().map(at -> segment(store, at) + ", byte " + at % SEGMENT_BYTES + ": ").toList();
    assertThat(damageIn(store))
        .containsSubsequence(places)
        .contains("damaged in 4 places")
        .hasLineCount(5);
    JsonNode first = json(DAMAGED, "store", "verify", store).get(0).at("/damage/0");
    assertThat(first.get("file").asText()).isEqualTo(segment(store, hit.get(0)).toString());
    assertThat(first.get("position").asLong()).isEqualTo(hit.get(0) % SEGMENT_BYTES);
    assertThat(offsets(json(DAMAGED, "store", "dump", store, "--from", ORDERS.get(0))))
        .isEqualTo(ORDERS.stream().filter(at -> !hit.contains(at)).toList());
    assertThat(Trees.fingerprint(store)).isEqualTo(before);
  }

  @Test
  void aTornTailIsNoDamage() throws IOException {
    Path store = copy();
    Trees.overwrite(segment(store, end), end % SEGMENT_BYTES, new byte[] {0, 0, 1, 0, 7, 7});
    Result verified = basalt("store", "verify", store);
    assertThat(verified.output())
        .contains("byte " + end % SEGMENT_BYTES + ": a part of a record", "is sound");
    assertThat(verified.status()).isZero();
  }

  @Test
  void segmentsMustFormAnUnbrokenRowThatMayStartAnywhere() throws IOException {
    Path store = copy();
    Files.delete(segment(store, 0));
    assertThat(basalt("store", "verify", store).output())
        .contains("is sound", "from offset " + SEGMENT_BYTES);

    Files.delete(segment(store, 2 * SEGMENT_BYTES));
    Files.write(segment(store, SEGMENT_BYTES), new byte[] {1}, StandardOpenOption.APPEND);
    assertThat(damageIn(store))
        .contains(
            segment(store, 2 * SEGMENT_BYTES) + ": is missing",
            "the file has 65537 bytes",
            "damaged in 2 places");

    Files.delete(segment(store, end));
    Files.deleteIfExists(segment(store, end + SEGMENT_BYTES));
    assertThat(damageIn(store))
        .contains(segment(store, end) + ", byte 0: ", "the log had reached " + end);
  }

  @Test
  void aQueueThatSkipsAnOffsetIsDamageThoughItsRecordIsIntact() throws IOException {
    Path store = copy();
    long last = ORDERS.get(29);
    byte[] bytes = Files.readAllBytes(segment(store, last));
    new MessageRecord().at(ByteBuffer.wrap(bytes), (int) (last % SEGMENT_BYTES)).seal(31, last, 0);
    Files.write(segment(store, last), bytes);
    assertThat(damageIn(store))
        .contains(
            "queue 0 of Orders should go on at offset 29, and goes on at 31",
            "damaged in 1 place.");
  }

  @Test
  void theFormatAndTheMetadataAreChecked() throws IOException {
    Path store = copy();
    Path format = store.resolve("config/basalt-format");
    Path metadata = store.resolve("config/basalt-metadata");
    try (Stream<Path> files = Files.list(metadata)) {
      for (Path table : files.filter(file -> file.toString().endsWith(".sst")).toList()) {
        Trees.flipByte(table, 20);
      }
    }
    Files.writeString(format, "one");
    assertThat(damageIn(store))
        .contains(
            format + ", byte 0: ", metadata + ": ", "checksum mismatch", "damaged in 2 places");

    Scratch.deleteTree(metadata);
    assertThat(damageIn(store)).contains(metadata + ": is missing");
    assertThat(metadata).doesNotExist();

    Files.writeString(format, "99\n");
    assertRefused(basalt("store", "verify", store), "has format 99");
  }

  @Test
  void whatIsNoStoreIsRefusedAndNotCreated() {
    Path absent = scratch.resolve("absent");
    assertRefused(basalt("store", "verify", absent), "is not a store");
    assertRefused(basalt("store", "dump", absent), "is not a store");
    assertRefused(basalt("store", "verify"), "Name the store");
    assertRefused(basalt("store", "verify", "-c", absent), "no such file");
    assertRefused(
        basalt("store", "dump", broker.storeDirectory(), "--from", 9, "--to", 8), "below --from");
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void aDumpShowsMarkersAndLinksAndKeepsTextHarmless() {
    Path store = broker.storeDirectory();
    assertThat(basalt("store", "dump", store, "-t", "Later").output())
        .containsPattern("topic_created .* Later \\{")
        .containsPattern("\n" + timer + " .*rmq_sys_wheel_timer .* timer +" + timer + " ")
        .contains("wake\\x1b[2J\\x9b")
        .hasLineCount(3);
    assertThat(basalt("store", "dump", store, "-t", "Again").output())
        .containsPattern("timers_recalled .* Again ids " + cancelled);
    List<JsonNode> paid = json(0, "store", "dump", store, "-t", "Paid");
    assertThat(paid)
        .extracting(record -> record.get("kind").asText())
        .containsExactly("topic_created", "half", "commit");
    assertThat(paid.get(2).get("linkedId").asLong()).isEqualTo(transaction);
    JsonNode later = json(0, "store", "dump", store, "--from", timer, "--limit", 1).get(0);
    assertThat(Base64.getDecoder().decode(later.get("bodyBase64").asText()))
        .asString(UTF_8)
        .isEqualTo("wake\33[2J\u009b");
    assertThat(later.at("/properties/REAL_TOPIC").asText()).isEqualTo("Later");
  }

  @Test
  void aDumpKeepsToItsRangeAndItsLimit() {
    Path store = broker.storeDirectory();
    assertThat(
            offsets(
                json(
                    0,
                    "store",
                    "dump",
                    store,
                    "--from",
                    ORDERS.get(8) + 1,
                    "--to",
                    ORDERS.get(20))))
        .isEqualTo(ORDERS.subList(9, 20));
    assertThat(basalt("store", "dump", store, "--from", ORDERS.get(3), "--limit", 2).output())
        .contains("order 3.", "order 4.", "For more, add: --from " + ORDERS.get(5))
        .hasLineCount(4);
    assertThat(basalt("store", "dump", store, "--from", end))
        .isEqualTo(new Result(0, "No record matches.\n"));
  }

  private Path copy() throws IOException {
    return Trees.copy(broker.storeDirectory(), scratch.resolve("store"));
  }

  private static Path segment(Path store, long logOffset) {
    return store.resolve("commitlog/%020d".formatted(logOffset - logOffset % SEGMENT_BYTES));
  }

  private static String damageIn(Path store) {
    Result verified = basalt("store", "verify", store);
    assertThat(verified.status()).as(verified.output()).isEqualTo(DAMAGED);
    return verified.output();
  }

  private static List<Long> offsets(List<JsonNode> records) {
    return records.stream().map(record -> record.get("logOffset").asLong()).toList();
  }
}
