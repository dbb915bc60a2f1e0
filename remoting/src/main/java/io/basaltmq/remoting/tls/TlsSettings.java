package io.basaltmq.remoting.tls;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.netty.handler.ssl.CipherSuiteConverter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** RocketMQ's {@code tls.*} settings: system properties, overridden by those of a file. */
final class TlsSettings {
  static final String ENABLE = "tls.enable";
  static final String MODE = "tls.server.mode";
  static final String TEST_MODE = "tls.test.mode.enable";
  static final String NEED_CLIENT_AUTH = "tls.server.need.client.auth";
  static final String AUTH_CLIENT = "tls.server.authClient";
  static final String AUTH_SERVER = "tls.client.authServer";
  static final String CIPHERS = "tls.ciphers";
  static final String PROTOCOLS = "tls.protocols";
  static final Side SERVER = Side.of("tls.server.");
  static final Side CLIENT = Side.of("tls.client.");

  private static final String FILE = "tls.config.file";
  private static final Path USUAL_FILE = Path.of("/etc/rocketmq/tls.properties");
  private static final Logger log = LoggerFactory.getLogger(TlsSettings.class);

  /** The names of the settings that both ends of a connection have. */
  record Side(String certificate, String key, String password, String trusted) {
    static Side of(String prefix) {
      return new Side(
          prefix + "certPath",
          prefix + "keyPath",
          prefix + "keyPassword",
          prefix + "trustCertPath");
    }

    List<String> names() {
      return List.of(certificate, key, password, trusted);
    }
  }

  private final Map<String, String> values;

  private TlsSettings(Map<String, String> values) {
    this.values = values;
  }

  /** Also warns of the file's keys that have no effect. */
  static TlsSettings read(Properties system) {
    Properties file = readFile(system.getProperty(FILE, ""));
    TlsSettings settings = of(system, file);
    for (String name : file.stringPropertyNames()) {
      if (name.equals(ENABLE)) {
        log.warn(
            "{} has no effect in the TLS file: set it as a system property, or set useTLS", name);
      } else if (!settings.values.containsKey(name)) {
        log.warn("The unknown key \"{}\" in the TLS file is ignored", name);
      }
    }
    return settings;
  }

  /** For a program that may need no TLS, and whose user may not be let into a server's file. */
  static TlsSettings peek(Properties system) {
    String named = system.getProperty(FILE, "");
    return of(
        system,
        named.isEmpty() && !Files.isReadable(USUAL_FILE) ? new Properties() : readFile(named));
  }

  private static TlsSettings of(Properties system, Properties file) {
    Map<String, String> values = new HashMap<>();
    List<String> known =
        new ArrayList<>(
            List.of(
                MODE, TEST_MODE, NEED_CLIENT_AUTH, AUTH_CLIENT, AUTH_SERVER, CIPHERS, PROTOCOLS));
    known.addAll(SERVER.names());
    known.addAll(CLIENT.names());
    for (String name : known) {
      values.put(name, file.getProperty(name, system.getProperty(name, "")));
    }
    // RocketMQ reads the mode only from the property, so a file must not weaken that.
    values.put(MODE, system.getProperty(MODE, file.getProperty(MODE, "")));
    return new TlsSettings(values);
  }

  private static Properties readFile(String named) {
    var properties = new Properties();
    Path file = named.isEmpty() ? USUAL_FILE : Path.of(named);
    // One that cannot be seen may ask for more than the defaults give.
    if (!named.isEmpty() || !Files.notExists(file)) {
      try (InputStream in = Files.newInputStream(file)) {
        properties.load(in);
      } catch (IOException | IllegalArgumentException e) {
        throw new TlsProblem(FILE, file, e);
      }
    }
    return properties;
  }

  /** As it was written, since a password may end in a space. */
  String secret(String name) {
    return values.getOrDefault(name, "");
  }

  private String text(String name) {
    return secret(name).strip();
  }

  boolean has(String name) {
    return !text(name).isEmpty();
  }

  Path path(String name) {
    return Path.of(text(name));
  }

  boolean flag(String name, boolean byDefault) {
    return has(name) ? choice(name, List.of(true, false), byDefault) : byDefault;
  }

  <T> T choice(String name, List<T> choices, T byDefault) {
    if (!has(name)) {
      return byDefault;
    }
    return choices.stream()
        .filter(choice -> choice.toString().equalsIgnoreCase(text(name)))
        .findAny()
        .orElseThrow(
            () ->
                new TlsProblem(
                    "%s: expected one of %s, found \"%s\""
                        .formatted(name, choices.toString().toLowerCase(Locale.ROOT), text(name))));
  }

  List<String> protocols() {
    return list(PROTOCOLS);
  }

  /** In Java's spelling. RocketMQ runs on OpenSSL where it can, and so takes that one's too. */
  List<String> ciphers() {
    return list(CIPHERS).stream()
        .map(
            name ->
                name.contains("-")
                    ? requireNonNullElse(CipherSuiteConverter.toJava(name, "TLS"), name)
                    : name)
        .toList();
  }

  private List<String> list(String name) {
    return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text(name));
  }
}
