package io.basaltmq.common.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.basaltmq.common.lifecycle.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that RocketMQ starts on, though it reads them otherwise than they were meant. */
class StockFilesTest {
  @TempDir Path home;

  private final Key<Path> root =
      Key.derived("root", ValueType.PATH, "", config -> home.resolve("default"), "");
  private final Schema schema =
      new Schema(
          List.of(
              root,
              Key.of("log", ValueType.PATH, "/log", ""),
              Key.of("size", ValueType.bytes(1), "1", "").settable(),
              Key.of("ratio", ValueType.percent(1), "1", "").settable(),
              Key.of("hours", ValueType.duration(TimeUnit.HOURS, 0), "1", "").settable(),
              Key.of("auto", ValueType.BOOLEAN, "true", "").settable(),
              Key.of("unit", ValueType.choice(TimeUnit.class), "DAYS", "").settable(),
              Key.of("ip1", ValueType.HOST, "10.0.0.1", "").settable(),
              Key.of("ip2", ValueType.HOST, "10.0.0.2", "").settable(),
              Key.of("name", ValueType.TEXT, "", "").settable(),
              Key.of("secret", ValueType.TEXT.secret(), "", "")),
          List.of(),
          List.of(),
          new RemoteAccess(Set.of(), config -> Path.of("unused")));

  @ParameterizedTest
  @CsvSource({
    "size=8MB, size=8388608",
    "size=1.5 k, size=1536",
    "size=1024 * 1024 * 4, size=4194304",
    "ratio=0.90, ratio=90",
    "ratio=85%, ratio=85",
    "hours=3d, hours=72",
    "auto=off, auto=false",
    "ip2=${ip1}, ip2=10.0.0.1",
    "ip2=${ip1}|ip1=${name}|name=host, ip2=host",
    "log=${root}/log|root=/s, log=/s/log",
    "name=${ip1}, name=${ip1}"
  })
  void aValueMeansWhatItPlainlySays(String lines, String inForce) throws IOException {
    assertThat(load(lines).lines(key -> true)).contains(inForce);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "size=2GB",
        "size=65536*65536",
        "size=8 bits",
        "size=0.3B",
        "ratio=1.5",
        "hours=90m",
        "auto=yes",
        "ip2=${nothing}",
        "ip2=${ip1}|ip1=${ip2}"
      })
  void whatIsNotPlainStopsTheStart(String lines) {
    assertThatThrownBy(() -> load(lines))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll("broker.conf:1", "expected");
  }

  @ParameterizedTest
  @CsvSource({
    "size=8MB, size is 8388608 here. RocketMQ would keep its default",
    "'hours=48 ', hours is 48 here. RocketMQ would keep its default",
    "unit=hours, unit is HOURS here. RocketMQ would keep its default",
    "auto=true # why, auto is true here. RocketMQ would read it as false",
    "name=a # why, name is a here. RocketMQ would take it as \"a # why\"",
    "ip2=${ip1}, ip2 is 10.0.0.1 here. RocketMQ would take it as \"${ip1}\"",
    "\uFEFFname=a, name is a here. RocketMQ would not find this key",
    "secret=a #b, secret is (hidden) here. RocketMQ would read it otherwise."
  })
  void anotherValueThanRocketMqsIsNamed(String line, String note) throws IOException {
    assertThat(notesOn(line)).singleElement().asString().contains("broker.conf:1: " + note);
  }

  @Test
  void theSameValueGetsNoNote() throws IOException {
    assertThat(notesOn("size = 8|auto=FALSE # why|name=a |unit=HOURS|secret=${x}|root=/s"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "root=%s/store # messages, store # messages",
    "\uFEFFroot=%s/store, default",
    "root\u00A0=%s/store, default",
    "root=%s/${ip1}, ${ip1}"
  })
  void aStoreThatOnlyRocketMqFindsStopsTheStart(String line, String folder) throws IOException {
    Path stocks = storeIn(folder);

    assertThatThrownBy(() -> notesOn(line.formatted(home)))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("has data in \"%s\"", stocks);
  }

  @Test
  void aPathOutsideAsciiIsLookedForAsRocketMqSpellsIt() throws IOException {
    assumeThat(System.getProperty("sun.jnu.encoding")).isEqualTo("UTF-8");
    Path stocks = storeIn(new String("数据".getBytes(UTF_8), ISO_8859_1));

    assertThatThrownBy(() -> notesOn("root=" + home + "/数据"))
        .hasMessageContaining(stocks.toString());
  }

  @Test
  void theLineThatIsOfferedLeadsToThatStore() throws IOException {
    Path stocks = storeIn("store # messages");
    String line = "root=" + home + "/store \\# messages";

    assertThatThrownBy(() -> notesOn("root=" + stocks)).hasMessageContaining("write: " + line);
    assertThat(notesOn(line)).isEmpty();
    assertThat(load(line).get(root)).isEqualTo(stocks);
  }

  @Test
  void aStoreThatIsInUseStillOpens() throws IOException {
    storeIn("store # messages");
    storeIn("store");

    assertThat(notesOn("root=" + home + "/store # messages"))
        .singleElement()
        .asString()
        .contains("has data in");
  }

  private Path storeIn(String folder) throws IOException {
    Files.createDirectories(home.resolve(folder).resolve("commitlog"));
    return home.resolve(folder);
  }

  private Config load(String lines) throws IOException {
    return schema.resolve(
        ConfigFile.read(Files.writeString(home.resolve("broker.conf"), lines.replace('|', '\n'))));
  }

  private List<String> notesOn(String lines) throws IOException {
    return StockReading.compare(load(lines), home.resolve("broker.conf"));
  }
}
