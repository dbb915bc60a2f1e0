package io.basaltmq.store.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.store.file.engine.EngineKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class RecoveryTest extends StoreFixture {
  @Test
  void aKillIsRecoveredFromTheCheckpointWithoutARebuild() throws IOException {
    List<String> sent = new ArrayList<>(fill("T", 100));
    store.close();
    store.open();
    sent.addAll(fill("T", 100));
    store.kill();

    assertThat(store.open().bodies("T", 0)).isEqualTo(sent);
    assertThat(store.progress).isEmpty();
  }

  /** The bytes are in the size, the body, the properties and the checksum. */
  @ParameterizedTest
  @ValueSource(ints = {3, 100, 300, 330})
  void aTornLastRecordIsCutAndItsOffsetsAreUsedAgain(int tornFrom) throws IOException {
    List<String> sent = fill("T", 5);
    long torn = store.send("T", 0, "z".repeat(200)).logOffset();
    assertThat(store.messages.log().end() - torn).isGreaterThan(tornFrom + 1);
    store.kill();
    store.overwrite(torn + tornFrom, new byte[2]);

    assertThat(store.open().bodies("T", 0)).isEqualTo(sent);
    assertThat(store.send("T", 0, "next").logOffset()).isEqualTo(torn);
  }

  @Test
  void wholeRecordsBehindATornOneNeverComeBack() throws IOException {
    long torn = store.send("T", 0, "aaaa").logOffset();
    fill("T", 100);
    store.kill();
    store.overwrite(torn + 88, new byte[4]);
    store.open().send("T", 0, "bbbb");
    assertThat(store.root.resolve("basalt-damaged")).isNotEmptyDirectory();
    store.kill();

    assertThat(store.open().bodies("T", 0)).containsExactly("bbbb");
  }

  @Test
  void viewsThatAreAheadOfADamagedTailAreRebuilt() throws IOException {
    List<String> sent = fill("T", 5);
    long lost = store.send("T", 0, "lost").logOffset();
    store.close();
    store.overwrite(lost, new byte[64]);

    assertThat(store.open().bodies("T", 0)).isEqualTo(sent);
    assertThat(store.progress).last().asString().contains("Rebuilding the queue index", "100%");
  }

  @Test
  void damageBeforeWholeRecordsStopsTheStartAndChangesNothing() throws IOException {
    long damaged = store.send("T", 0, "damaged").logOffset();
    fill("T", 3);
    store.close();
    store.overwrite(damaged + 90, new byte[] {'!'});
    byte[] before = Files.readAllBytes(store.segmentAt(damaged));

    assertRefused(store.segmentAt(damaged) + " is damaged at byte " + damaged);
    assertThat(store.segmentAt(damaged)).hasBinaryContent(before);
  }

  @Test
  void anIndexThatDoesNotOpenIsRebuilt() throws IOException {
    List<String> sent = fill("T", 50);
    store.close();
    String keyFile = engine() == EngineKind.ROCKSDB ? "rocksdb/CURRENT" : "file/manifest";
    Files.writeString(store.root.resolve("basalt-index/queues").resolve(keyFile), "nonsense");
    assertThat(store.open().bodies("T", 0)).isEqualTo(sent);
  }

  @Test
  void segmentsThatAnOperatorDeletedMoveTheQueuesStart() throws IOException {
    List<String> sent = fill("T", 100);
    store.close();
    Files.delete(store.segmentAt(0));

    int first = (int) store.open().queue("T", 0).minOffset();
    assertThat(first).isPositive();
    assertThat(store.bodies("T", 0)).isEqualTo(sent.subList(first, 100));
  }

  @Test
  void aMissingSegmentIsNamed() throws IOException {
    fill("T", 100);
    store.close();
    Files.delete(store.segmentAt(SteppedFileStore.SEGMENT_BYTES));
    assertRefused(store.segmentAt(SteppedFileStore.SEGMENT_BYTES) + " is missing");
  }

  @Test
  void aMissingLogIsNotTakenForAnEmptyOne() throws IOException {
    fill("T", 1);
    store.close();
    SteppedFileStore.delete(store.root.resolve("commitlog"));
    assertRefused("holds no commit log");
  }

  @ParameterizedTest
  @ValueSource(ints = {SteppedFileStore.SEGMENT_BYTES / 2, SteppedFileStore.SEGMENT_BYTES * 2})
  void anotherSegmentSizeIsRefused(int segmentBytes) throws IOException {
    fill("T", 30);
    store.close();
    store.segmentBytes = segmentBytes;
    assertRefused("mappedFileSizeCommitLog=" + segmentBytes);
  }

  @Test
  void aNewerFormatIsRefusedByName() throws IOException {
    store.close();
    Files.writeString(store.root.resolve("config/basalt-format"), "99\n");
    assertRefused("has format 99");
  }

  @Test
  void aStoreInUseIsRefused() {
    assertThatThrownBy(() -> StoreDirectory.open(store.root, store.root.resolve("commitlog")))
        .hasMessageContaining("is in use");
  }

  @Test
  void aRecordWhoseChecksumIsTornOffDoesNotPassForRocketMqs() throws IOException {
    long torn = store.send("T", 0, "no checksum").logOffset();
    long end = store.messages.log().end();
    store.kill();
    store.overwrite(end - 20, "OTHERKEY".getBytes(UTF_8));
    assertThat(store.open().messages.log().end()).isEqualTo(torn);
  }

  protected void assertRefused(String cause) {
    assertThatThrownBy(store::open)
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void onlyTheEndOfALargeSegmentIsCheckedAndATailThatIsGoneIsStillNoticed() throws IOException {
    store.close();
    SteppedFileStore.delete(store.root);
    store.segmentBytes = 32 << 20;
    long first = store.open().send("T", 0, "first").logOffset();
    for (int i = 0; i < 12; i++) {
      store.send("T", 0, "x".repeat(1 << 20));
    }
    long last = store.send("T", 0, "last").logOffset();
    store.close();
    store.overwrite(first + 90, new byte[] {'!'});
    assertThat(store.open().queue("T", 0).maxOffset()).isEqualTo(14);

    store.close();
    store.overwrite(first + 90, new byte[] {'r'});
    store.overwrite(last, new byte[64]);
    assertThat(store.open().queue("T", 0).maxOffset()).isEqualTo(13);
  }

  @Test
  void anIndexThatCannotBeReadIsNotTakenForDamaged() throws IOException {
    List<String> sent = fill("T", 20);
    store.settle();
    store.close();
    Path index = store.root.resolve("basalt-index/queues").resolve(engine().label());
    Path file = index.resolve(engine() == EngineKind.FILE ? "manifest" : "LOCK");
    Path aside = Files.move(file, store.root.resolve("aside"));
    Files.createDirectory(file);

    assertThatThrownBy(store::open).isInstanceOf(IOException.class);

    Files.delete(file);
    Files.move(aside, file);
    assertThat(store.open().bodies("T", 0)).isEqualTo(sent);
    assertThat(store.progress).isEmpty();
  }
}
