package io.basaltmq.common.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigEditorTest {
  private static final Key<Integer> HOURS_KEPT =
      Key.of("hours", ValueType.atLeast(0), "72", "").dynamic();
  private static final Key<String> LABEL = Key.of("label", ValueType.TEXT, "", "").dynamic();
  private static final Key<Integer> PORT =
      Key.of("port", ValueType.atLeast(1), "10", "").settable();
  private static final Key<Path> ROOT = Key.of("root", ValueType.PATH, "secret", "");

  @TempDir Path directory;
  private Path file;
  private Schema schema;
  private Config config;
  private ConfigEditor editor;

  @BeforeEach
  void declareKeys() {
    file = directory.resolve("broker.conf");
    schema =
        new Schema(
            List.of(HOURS_KEPT, LABEL, PORT, ROOT, RemoteAccess.FORBIDDEN),
            List.of(Unserved.whenOn("raft", "Raft"), Unserved.whenSet("plugIn", "plug-ins")),
            List.of("pool", "password"),
            new RemoteAccess(
                Set.of("password"), unused -> directory.resolve("store/overrides.conf")));
  }

  private void start() throws IOException {
    config = schema.load(List.of(), Optional.of(file).filter(Files::exists), List.of());
    editor = ConfigEditor.open(config);
  }

  private void startWith(String text) throws IOException {
    Files.deleteIfExists(file);
    Files.writeString(file, text);
    start();
  }

  @CanIgnoreReturnValue
  private List<String> update(String text) throws IOException {
    return editor.update(ConfigFile.parse(text.getBytes(UTF_8), "the update"));
  }

  static Stream<List<String>> edits() {
    return Stream.of(
        List.of(
            "# top\nhours = 48 # two days\nport=11\n", "# top\nhours = 5 # two days\nport=11\n"),
        List.of("\uFEFFhours=48\r\n\r\n! end", "\uFEFFhours=5\r\n\r\n! end"),
        List.of("hours=1\n#hours=2\n  hours : 3\n", "hours=1\n#hours=2\n  hours : 5\n"),
        List.of("hours=4\\\n  8\nport=11", "hours=5\nport=11"),
        List.of("hours 48\rport=11\r", "hours 5\rport=11\r"),
        List.of("port=11\r\nlabel=x", "port=11\r\nlabel=x\r\nhours=5\r\n"),
        List.of("label=x\\", "label=x\\\n\nhours=5\n"),
        List.of("", "hours=5\n"));
  }

  @ParameterizedTest
  @MethodSource("edits")
  void onlyTheChangedValueChangesInTheFile(List<String> beforeAndAfter) throws IOException {
    startWith(beforeAndAfter.get(0));
    assertThat(update("hours=5")).isEmpty();
    assertThat(config.get(HOURS_KEPT)).isEqualTo(5);
    assertThat(Files.readString(file)).isEqualTo(beforeAndAfter.get(1));
    start();
    assertThat(config.get(HOURS_KEPT)).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GBK", "ISO-8859-1", "UTF-8"})
  void theFileKeepsItsEncodingItsPermissionsAndItsLink(String encoding) throws IOException {
    Path real =
        Files.write(
            directory.resolve("real.conf"), "# café\nhours=48  # é # é\n".getBytes(encoding));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    Files.createSymbolicLink(file, real);
    start();
    update("hours=5");
    assertThat(file).isSymbolicLink();
    assertThat(real).hasBinaryContent("# café\nhours=5  # é # é\n".getBytes(encoding));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a # b", "ends in \\", "=x", "订单", "$1 \\u0041"})
  void anyValueReadsBackAsItWasSet(String value) throws IOException {
    startWith("label=old\nport=11\n");
    editor.update(List.of(new Setting("label", value, "test")));
    start();
    assertThat(config.get(LABEL)).isEqualTo(value);
    assertThat(config.get(PORT)).isEqualTo(11);
  }

  @ParameterizedTest
  @CsvSource({
    "port=zero, port: expected a whole number, false",
    "huors=1, 'unknown key \"huors\"; did you mean hours?', false",
    "raft=true, raft=true is not supported, false",
    "pool=1\\nroot=/x, pool: expected one line, false",
    "root=/x, root cannot be set, true",
    "password=x, password cannot be set, true",
    "plugIn=, plugIn cannot be set, true",
    "configBlackList=, configBlackList cannot be set, true",
    "label=x, label cannot be set, true"
  })
  void oneBadKeyRefusesTheWholeUpdate(String line, String cause, boolean forbidden)
      throws IOException {
    startWith("configBlackList=label\n");
    assertThatThrownBy(() -> update("hours=5\n" + line))
        .hasMessageContaining(cause)
        .isInstanceOfSatisfying(
            UpdateRefusedException.class, e -> assertThat(e.isForbidden()).isEqualTo(forbidden));
    assertThat(config.get(HOURS_KEPT)).isEqualTo(72);
    assertThat(file).hasContent("configBlackList=label\n");
  }

  @Test
  void whatIsSavedButNotInForceIsSaidSoAndNotShown() throws IOException {
    startWith("password=hidden\n");
    assertThat(update("port=11\npool=8\nhours=5"))
        .satisfiesExactly(
            note -> assertThat(note).contains("restart: port"),
            note -> assertThat(note).contains("ignored", "pool"));
    assertThat(editor.describe()).isEqualTo("hours=5\nlabel=\nport=10\nraft=false\n");
    start();
    assertThat(config.get(PORT)).isEqualTo(11);
  }

  @Test
  void withoutAFileUpdatesAreKeptApart() throws IOException {
    start();
    update("hours=5");
    update("port=11");
    start();
    assertThat(List.of(config.get(HOURS_KEPT), config.get(PORT))).containsExactly(5, 11);
  }

  @Test
  void aReadOnlyFileStaysAsItIsAndALaterEditOfItWinsForGood() throws IOException {
    startWith("hours=48\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
    update("hours=5\nport=11");
    assertThat(file).hasContent("hours=48\n");
    start();
    assertThat(config.get(HOURS_KEPT)).isEqualTo(5);

    startWith("hours=24\n");
    assertThat(List.of(config.get(HOURS_KEPT), config.get(PORT))).containsExactly(24, 11);
    startWith("hours=48\n");
    assertThat(config.get(HOURS_KEPT)).isEqualTo(48);
  }

  @Test
  void anUpdateThatCannotBeSavedIsNotInForce() throws IOException {
    start();
    Files.createFile(directory.resolve("store"));
    assertThatThrownBy(() -> update("hours=5")).isInstanceOf(IOException.class);
    assertThat(config.get(HOURS_KEPT)).isEqualTo(72);
  }
}
