package io.basaltmq.common.config;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.fuzz.Target;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A config file loads or is refused with its line. Its line ends do not matter, and an update of
 * one key reads back and changes no other.
 */
public final class ConfigTarget implements Target {
  private static final String KEY = "brokerName";
  private static final String VALUE = ":a #b\\é";

  @Override
  public List<byte[]> seeds() {
    return Target.texts(
        "\uFEFF# top\r\nbrokerName = a # why\r\nlistenPort: 10911\r\nnamesrvAddr=a:1;\\\r\n  [::1]:2\r\n",
        "deleteWhen=04;05\nmessageDelayLevel=1s 2h\nstorePathRootDir=/a\\u00e9\nstoreType=default\nbrokerName b",
        "flushDiskType=sync_flush\rmetricsLabel=a:b,c:d\renableDLegerCommitLog=false\rconfigBlackList=a;b\r");
  }

  @Override
  public int quickRuns() {
    return 1000;
  }

  @Override
  public boolean check(byte[] input) throws IOException {
    List<Setting> settings;
    try {
      settings = ConfigFile.parse(input, "file");
    } catch (StartupException declared) {
      return refused(declared);
    }
    checkText(input, settings);
    try {
      BrokerKeys.SCHEMA.valuesOf(settings).forEach(ConfigTarget::checkPrinted);
      return true;
    } catch (StartupException declared) {
      return refused(declared);
    }
  }

  private static boolean refused(StartupException refusal) {
    holds(refusal.getMessage().startsWith("file:"), "the refusal names a line");
    return false;
  }

  private static void checkText(byte[] file, List<Setting> settings) throws IOException {
    String text = new String(file, UTF_8);
    same(parse(text.replaceAll("\r\n|\r|\n", "\r\n")), settings, "with other line ends");

    Map<String, String> expected = valuesOf(settings);
    expected.put(KEY, VALUE);
    byte[] updated = ConfigText.withValues(file, List.of(new Setting(KEY, VALUE, "update")));
    same(valuesOf(ConfigFile.parse(updated, "file")), expected, "after an update");
  }

  @SuppressWarnings("unchecked") // The value comes from the key's own parser.
  private static <T> void checkPrinted(Key<T> key, Object value) {
    String printed = key.type().printer().apply((T) value);
    same(
        key.type().printer().apply(key.type().parser().apply(printed)),
        printed,
        key + " printed and read again");
  }

  private static List<Setting> parse(String text) {
    return ConfigFile.parse(text.getBytes(UTF_8), "file");
  }

  private static Map<String, String> valuesOf(List<Setting> settings) {
    return new HashMap<>(Maps.transformValues(Setting.byName(settings), Setting::value));
  }
}
