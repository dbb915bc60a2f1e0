package io.basaltmq.compat.reliability;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.basaltmq.harness.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * A stopped broker's store as a zip file, with the facts that only its writer's clients were told.
 */
final class StoreArchive {
  private static final String FACTS = "facts.properties";

  /** What each start writes anew. Some of it names paths of the machine. */
  private static final String LEFT_OUT =
      "basalt-native(/.*)?|lock|.*/(LOCK|LOG|LOG\\.old\\.\\d+|OPTIONS-\\d+)";

  private StoreArchive() {}

  /** Fails if the archive exists. */
  static void pack(Server stopped, Properties facts, Path archive) throws IOException {
    Path store = stopped.storeDirectory();
    try (var out = Files.newOutputStream(store.resolve(FACTS))) {
      facts.store(out, null);
    }
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes);
        Stream<Path> tree = Files.walk(store)) {
      for (Path file : tree.skip(1).sorted().toList()) {
        String name = store.relativize(file).toString();
        if (name.matches(LEFT_OUT)) {
          continue;
        }
        boolean directory = Files.isDirectory(file);
        byte[] content = directory ? new byte[0] : Files.readAllBytes(file);
        assertThat(new String(content, ISO_8859_1).contains(stopped.home().toString()))
            .as("%s holds a path", name)
            .isFalse();
        zip.putNextEntry(new ZipEntry(directory ? name + "/" : name));
        zip.write(content);
      }
    }
    Files.createDirectories(archive.getParent());
    Files.write(archive, bytes.toByteArray(), StandardOpenOption.CREATE_NEW);
  }

  /** The files get today's date, so retention finds nothing expired. */
  static Properties unpack(String resource, Path store) throws IOException {
    Files.createDirectories(store);
    try (var zip = new ZipInputStream(Resources.getResource(resource).openStream())) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (entry.isDirectory()) {
          Files.createDirectories(store.resolve(entry.getName()));
        } else {
          Files.copy(zip, store.resolve(entry.getName()));
        }
      }
    }
    var facts = new Properties();
    try (var in = Files.newInputStream(store.resolve(FACTS))) {
      facts.load(in);
    }
    Files.delete(store.resolve(FACTS));
    return facts;
  }
}
