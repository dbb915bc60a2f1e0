package io.basaltmq.compat.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.basaltmq.compat.support.Basalt;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@OursOnly("RocketMQ leaves its files to the umask, and prints its credentials.")
class SecretsIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aStoreAnOlderStoreABackupAndARestoredStoreAreTheOwnersAlone() throws IOException {
    Server nameServer = rig.start(Specs.nameServer(Product.BASALT));
    Server broker = rig.start(Specs.smallSegments(), nameServer);
    Path store = broker.storeDirectory();
    rig.nameServer(nameServer).awaitRoute(rig.broker(broker).createTopic(1));
    assertIsClosed(store, "commitlog");

    broker.stop();
    for (Path file : filesIn(store)) {
      Files.setPosixFilePermissions(
          file,
          PosixFilePermissions.fromString(Files.isDirectory(file) ? "rwxr-xr-x" : "rw-r--r--"));
    }
    broker.start();
    assertIsClosed(store, "commitlog");
    assertIsClosed(store.resolve("config"), "basalt-format");

    Path backup = Files.createDirectory(broker.home().resolve("backup"));
    Basalt.run(broker, Map.of(), "backup", backup.toString(), "-n", nameServer.address()).ok();
    assertIsClosed(backup, ".");

    broker.stop();
    Scratch.deleteTree(store);
    Files.createDirectories(store.resolve("commitlog"));
    Basalt.run(broker, Map.of(), "restore", backup.toString(), "-c", broker.configFile().toString())
        .ok();
    assertIsClosed(store, "commitlog");
  }

  @Test
  void noPrintOfTheConfigShowsASecret(@TempDir Path directory) throws IOException {
    String credentials =
        """
        initAuthenticationUser={"username":"a","password":"hush\u00e9\u00e9"}
        brokerIP1=127.0.0.1
        brokerIP2=127.0.0.1
        """;
    for (String header : List.of("Authorization:Bearer hush", "Authorization=Bearer hush")) {
      Path file =
          Files.writeString(
              directory.resolve("broker.conf"),
              credentials + "metricsGrpcExporterHeader=" + header);
      ProcessBuilder command = Product.script("mqbroker", Specs.QUICK_START);
      command.command().addAll(List.of("-p", "-c", file.toString()));
      ChildProcess process = rig.own(ChildProcess.start(command, directory.resolve("printed")));

      assertThat(process.awaitExit() == 0).isEqualTo(header.contains(":"));
      assertThat(process.output()).contains("metricsGrpcExporterHeader").doesNotContain("hush");
    }
  }

  private static void assertIsClosed(Path root, String whole) throws IOException {
    for (Path file : Iterables.concat(List.of(root), filesIn(root.resolve(whole)))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .as("%s", file)
          .endsWith("------");
    }
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.toList();
    }
  }
}
