package io.basaltmq.common.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.basaltmq.common.lifecycle.StartupException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
  enum Flush {
    ASYNC_FLUSH,
    SYNC_FLUSH
  }

  private static final Key<Integer> PORT =
      Key.of("listenPort", ValueType.integer(1, 65535), "10911", "Port.");
  private static final Key<Boolean> AUTO =
      Key.of("autoCreate", ValueType.BOOLEAN, "false", "Switch.");
  private static final Key<Flush> FLUSH =
      Key.of("flushDiskType", ValueType.choice(Flush.class), "ASYNC_FLUSH", "Mode.");
  private static final Key<List<HostAndPort>> SERVERS =
      Key.of("servers", ValueType.ADDRESSES, "", "List.");
  private static final Key<Path> ROOT =
      Key.derived(
          "root", ValueType.PATH, "by port", config -> Path.of("/s" + config.get(PORT)), "Path.");
  private static final RemoteAccess NO_REMOTE_ACCESS =
      new RemoteAccess(Set.of(), config -> Path.of("unused"));
  private static final Schema SCHEMA =
      new Schema(
          List.of(PORT, AUTO, FLUSH, SERVERS, ROOT),
          List.of(Unserved.whenOn("raft", "Raft")),
          List.of("poolA", "poolB"),
          NO_REMOTE_ACCESS);

  private static final String CLEAN =
      "listenPort=1234\nautoCreate=true\nflushDiskType=SYNC_FLUSH\nservers=a:1;b:2\nroot=/é#1\n";

  @TempDir Path directory;

  private Config load(byte[] content) throws IOException {
    return SCHEMA.resolve(ConfigFile.read(Files.write(directory.resolve("broker.conf"), content)));
  }

  private Config load(String content) throws IOException {
    return load(content.getBytes(UTF_8));
  }

  static Stream<byte[]> savedForms() {
    return Stream.concat(
        Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("\n", " \t\u00A0\n\n  "),
                CLEAN.replace("=", " = "),
                CLEAN.replace("=", ": "),
                CLEAN.replace("=", " \u00A0=\u3000"),
                CLEAN.replace("=", "\u00A0"),
                CLEAN.replace("\n", " # one\u2028two\n"),
                CLEAN.replace("\n", "  # why \\\n"),
                "# a comment \\\n" + CLEAN + "! another",
                CLEAN + "\\",
                CLEAN.replace("true", "TRUE").replace("SYNC_FLUSH", "sync_Flush"),
                CLEAN.replace(":", "\\:").replace("é", "\\u00e9"),
                CLEAN.replace(";", "; \\\n    ").replace("b:2", "b:2;"),
                "listenPort=1\n" + CLEAN.strip())
            .map(text -> text.getBytes(UTF_8)),
        Stream.of(
            CLEAN.replace("é", "\\u00e9").replace("\n", " # café\n").getBytes(ISO_8859_1),
            // In GBK the first character ends in 0x85, a line end to a regex, and the last in a
            // backslash.
            CLEAN
                .replace("é", "\\u00e9")
                .replace("\n", " # 亝配置乗\n")
                .getBytes(Charset.forName("GBK"))));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void everySavedFormGivesTheCleanFilesValues(byte[] content) throws IOException {
    Config config = load(content);
    assertThat(config.lines(key -> true)).isEqualTo(CLEAN.lines().toList());
    assertThat(config.warnings()).isEmpty();
  }

  @Test
  void aDefaultMayFollowAnotherKey() throws IOException {
    assertThat(load("listenPort=7").get(ROOT)).isEqualTo(Path.of("/s7"));
  }

  @Test
  void everyUnreadableValueIsNamedWithItsLine() {
    assertThatThrownBy(
            () ->
                load(
                    "# top\nlistenPort=10,911\n\nautoCreate=yes\nflushDiskType=\nservers=a\nroot=\"/x\"\nraft=True\n"))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(
            "broker.conf:2: listenPort: expected a whole number from 1 to 65535, found \"10,911\"",
            "broker.conf:4: autoCreate: expected true or false, found \"yes\"",
            "broker.conf:5: flushDiskType: expected ASYNC_FLUSH or SYNC_FLUSH",
            "broker.conf:6: servers: expected host:port",
            "broker.conf:7: root: expected a path",
            "broker.conf:8: raft=True is not supported: BasaltMQ does not have Raft");
  }

  @Test
  void keysWithoutEffectAreReported() throws IOException {
    assertThat(load("ListenPrt=1\npoolB=2\nraft=false\npoolA=3\nsomethingElse=4").warnings())
        .satisfiesExactly(
            typo ->
                assertThat(typo)
                    .endsWith(
                        "broker.conf:1: unknown key \"ListenPrt\" is ignored; did you mean listenPort?"),
            stranger ->
                assertThat(stranger)
                    .endsWith("broker.conf:5: unknown key \"somethingElse\" is ignored"),
            ignored -> assertThat(ignored).endsWith("are ignored: poolB, poolA"));
  }

  @Test
  void filesThatAreNotPropertiesAreRefused() {
    assertThatThrownBy(() -> ConfigFile.read(directory.resolve("absent")))
        .hasMessageEndingWith("absent: no such file");
    assertThatThrownBy(() -> load("root=C:\\users"))
        .hasMessageContaining("broker.conf:1: expected four hex digits");
    assertThatThrownBy(() -> load(CLEAN.getBytes(UTF_16LE)))
        .hasMessageContaining("save the file as UTF-8");
  }

  @Test
  void aNameIsDeclaredOnce() {
    assertThatThrownBy(
            () -> new Schema(List.of(PORT), List.of(), List.of("listenPort"), NO_REMOTE_ACCESS))
        .hasMessageContaining("twice");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"autoCreate＝true", "autoCreate ＝ true", "autoCreate：true", "root\u3000＝/x"})
  void aFullWidthSeparatorIsNamed(String line) {
    assertThatThrownBy(() -> load("\n" + line))
        .hasMessageContaining("broker.conf:2: expected = after the key, found a full-width sign");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "D:\\data\\store",
        "D:\\\\data",
        "d:/data",
        "~/store",
        "$HOME/store",
        "%HOME%/store",
        "“/store”"
      })
  @DisabledOnOs(OS.WINDOWS)
  void aPathThatWouldLandElsewhereIsRefused(String path) {
    assertThatThrownBy(() -> load("root=" + path))
        .hasMessageContaining(
            "broker.conf:1: root: expected a path, with no quotes, variables, ~, drive letter");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GBK", "ISO-8859-1", "UTF-16", "x-UTF-16LE-BOM"})
  void aSettingInAnotherEncodingIsRefusedWithItsLine(String encoding) {
    assertThatThrownBy(() -> load("root=/café".getBytes(Charset.forName(encoding))))
        .hasMessageContainingAll("broker.conf:1: ", "save the file as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a=b\\", "a=b\\\n", "a=b\\ # why\n", "a=b\\\u00A0"})
  void anAddedKeyIsNotSwallowedByALastLineThatGoesOn(String text) throws IOException {
    String updated =
        new String(
            ConfigText.withValues(text.getBytes(UTF_8), List.of(new Setting("c", "d", "update"))),
            UTF_8);

    assertThat(ConfigFile.parse(updated.getBytes(UTF_8), "file"))
        .extracting(setting -> setting.name() + "=" + setting.value())
        .containsExactly("a=b", "c=d");
  }
}
