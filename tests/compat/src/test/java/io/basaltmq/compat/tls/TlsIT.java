package io.basaltmq.compat.tls;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.NameServerApi;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TlsIT {
  private static final int CLUSTER_INFO = 106;

  private static Credential ours;
  private static Credential theirs;

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path files;

  @BeforeAll
  static void makeCredentials(@TempDir Path directory) throws Exception {
    ours = Credential.make(directory, "server");
    theirs = Credential.make(directory, "client");
  }

  @Test
  void theStockClientUsesTlsWithNoSetUp() throws Exception {
    MessageQueue queue = rig.queue();
    byte[] body = new byte[200_000];
    new Random(1).nextBytes(body);
    rig.clients()
        .producer(null, producer -> producer.setUseTLS(true))
        .send(new Message(queue.getTopic(), body));

    var consumer =
        rig.clients().litePullConsumer(Names.unique("group"), client -> client.setUseTLS(true));
    consumer.assign(List.of(queue));
    assertThat(consumer.poll(Patience.LIMIT_MILLIS))
        .singleElement()
        .satisfies(message -> assertThat(message.getBody()).isEqualTo(body));
  }

  @Test
  void anEnforcingServerServesOnlyTrustedClientsAndTakesARenewal() throws Exception {
    Server server = rig.start(strict(Specs.nameServer(Specs.UNDER_TEST)));
    Wire before = connect(server, ours, theirs);
    before.call(Request.of(CLUSTER_INFO)).ok();
    assertRefused(rig.connect(server));
    assertRefused(connect(server, ours));

    theirs.writeCertificate(files.resolve("server.pem"));
    theirs.writeKey(files.resolve("server.key"));
    eventually(
        () ->
            assertThatCode(
                    () -> connect(server, theirs, theirs).call(Request.of(CLUSTER_INFO)).ok())
                .doesNotThrowAnyException());
    before.call(Request.of(CLUSTER_INFO)).ok();
  }

  @Test
  @Tag("slow")
  void aServerWithTlsDisabledServesOnlyPlainClients() throws Exception {
    Server server =
        rig.start(
            withFiles(Specs.nameServer(Specs.UNDER_TEST))
                .withJvmFlags("-Dtls.server.mode=disabled"));
    assertRefused(connect(server, ours));
    rig.connect(server).call(Request.of(CLUSTER_INFO)).ok();
  }

  @Test
  @Tag("slow")
  @Differs("in test mode, which is the default, stock ignores the certificate that it is given")
  void aCertificateThatIsGivenIsUsedAndOutlastsABadRenewal() throws Exception {
    Server server = rig.start(withFiles(Specs.nameServer(Specs.UNDER_TEST)));
    connect(server, ours).call(Request.of(CLUSTER_INFO)).ok();

    theirs.writeCertificate(files.resolve("server.pem"));
    connect(server, ours).call(Request.of(CLUSTER_INFO)).ok();
    connect(server, ours).call(Request.of(CLUSTER_INFO)).ok();
    eventually(
        () ->
            assertThat(logOf(server))
                .containsOnlyOnce("server.key is not the key of the first certificate"));
  }

  @Test
  @Tag("slow")
  @Differs("without authClient stock takes any certificate")
  void aRequiredCertificateIsVerified() throws Exception {
    Server server =
        rig.start(
            withFiles(Specs.nameServer(Specs.UNDER_TEST))
                .withJvmFlags(
                    "-Dtls.test.mode.enable=false",
                    "-Dtls.server.need.client.auth=require",
                    "-Dtls.server.trustCertPath="
                        + theirs.writeCertificate(files.resolve("client.pem"))));
    connect(server, ours, theirs).call(Request.of(CLUSTER_INFO)).ok();
    assertRefused(rig.connect(server));
    // It has the trusted one's name, or the client would not even offer it.
    assertRefused(connect(server, ours, Credential.make(files, "client")));
    eventually(() -> assertThat(logOf(server)).contains("TLS failed").doesNotContain("\tat "));
  }

  @Test
  @Tag("slow")
  @Differs("stock starts, and closes every connection that uses TLS")
  void aMissingFileStopsTheStart() throws Exception {
    ServerSpec spec = strict(Specs.broker());
    Files.delete(files.resolve("server.key"));
    ChildProcess process = rig.prepare(spec).launch();
    assertThat(process.awaitExit()).isNotZero();
    assertThat(process.output())
        .contains("tls.server.keyPath: " + files.resolve("server.key") + " does not exist")
        .doesNotContain("\tat ");
  }

  @Test
  @Tag("slow")
  void aBrokerRegistersAndASlaveCopiesTopicsWhereTlsIsEnforced() throws Exception {
    Server nameServer = rig.start(strict(Specs.nameServer(Specs.UNDER_TEST)));
    ServerSpec spec = strict(Specs.broker()).withJvmFlags(clientFlags(ours));
    Server master = rig.start(spec, nameServer);
    MessageQueue queue = new BrokerApi(connect(master, ours, theirs)).createQueue();
    new NameServerApi(connect(nameServer, ours, theirs)).awaitRoute(queue.getTopic());

    Server slave = rig.start(spec.with("brokerRole", "SLAVE").with("brokerId", 1), nameServer);
    Wire toSlave = connect(slave, ours, theirs);
    int allTopics = 21;
    // Stock's slave first asks after a minute.
    eventually(
        Duration.ofSeconds(90),
        () ->
            assertThat(toSlave.call(Request.of(allTopics)).ok().text()).contains(queue.getTopic()));
  }

  @Test
  @Tag("slow")
  void aBrokerThatEnforcesTlsUsesItForItsOwnCalls() throws Exception {
    String[] flags = {"-Dtls.server.mode=enforcing"};
    Server nameServer = rig.start(Specs.nameServer(Specs.UNDER_TEST).withJvmFlags(flags));
    Server broker = rig.start(Specs.broker().withJvmFlags(flags), nameServer);

    var consumer =
        rig.clients(nameServer)
            .litePullConsumer(Names.unique("group"), client -> client.setUseTLS(true));
    eventually(
        () ->
            assertThatCode(() -> assertThat(consumer.fetchMessageQueues("TBW102")).isNotEmpty())
                .doesNotThrowAnyException());
    assertRefused(rig.connect(broker));
  }

  @Test
  @Tag("slow")
  @Differs("stock's replication port is open")
  void aClientWithoutACertificateCannotReadTheLogInstead() throws Exception {
    Server master = rig.start(strict(Specs.broker()));
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), master.port() + 1)) {
      socket.setSoTimeout(Patience.LIMIT_MILLIS);
      socket.getOutputStream().write(new byte[Long.BYTES]);
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  @Tag("slow")
  @OursOnly("bin/basalt is ours")
  void ourToolUsesTlsAndVerifiesTheServer() throws Exception {
    Server nameServer = rig.start(strict(Specs.nameServer(Specs.UNDER_TEST)));
    rig.start(strict(Specs.broker()).withJvmFlags(clientFlags(ours)), nameServer);

    ChildProcess trusting = listTopics(nameServer, ours);
    assertThat(trusting.awaitExit()).as(trusting.output()).isZero();
    ChildProcess wary = listTopics(nameServer, theirs);
    assertThat(wary.awaitExit()).isNotZero();
    assertThat(wary.output()).contains("no TLS with " + nameServer.address()).hasLineCount(1);
  }

  @Test
  @Tag("slow")
  void aProxyPrefixMayComeBeforeTls() throws Exception {
    Server broker = rig.start(ProxyProtocolIT.behindBalancer(strict(Specs.broker())));
    var socket = new Socket(InetAddress.getLoopbackAddress(), broker.port());
    socket.getOutputStream().write(ProxyProtocolIT.BINARY);
    ProxyProtocolIT.assertListedAsClaimed(rig.own(new Wire(ours.expectOn(socket, theirs))));
  }

  private ChildProcess listTopics(Server nameServer, Credential expected) throws Exception {
    ProcessBuilder command = Product.script("basalt", List.of(clientFlags(expected)));
    command.command().addAll(List.of("topics", "-n", nameServer.address()));
    return rig.own(ChildProcess.start(command, files.resolve("tool.txt")));
  }

  private String[] clientFlags(Credential expected) throws Exception {
    return new String[] {
      "-Dtls.enable=true",
      "-Dtls.client.authServer=true",
      "-Dtls.client.trustCertPath="
          + expected.writeCertificate(Files.createTempFile(files, "trusted", ".pem")),
      "-Dtls.client.certPath="
          + theirs.writeCertificate(Files.createTempFile(files, "client", ".pem")),
      "-Dtls.client.keyPath=" + theirs.writeKey(Files.createTempFile(files, "client", ".key")),
      "-Dtls.client.keyPassword=" + Credential.PASSWORD
    };
  }

  private ServerSpec withFiles(ServerSpec spec) throws Exception {
    if (!Files.exists(files.resolve("server.pem"))) {
      ours.writeCertificate(files.resolve("server.pem"));
      ours.writeKey(files.resolve("server.key"));
    }
    return spec.withJvmFlags(
        "-Dtls.server.certPath=" + files.resolve("server.pem"),
        "-Dtls.server.keyPath=" + files.resolve("server.key"),
        "-Dtls.server.keyPassword=" + Credential.PASSWORD);
  }

  /** Takes only TLS, and only from {@link #theirs}. */
  private ServerSpec strict(ServerSpec spec) throws Exception {
    Path file =
        Files.write(
            Files.createTempFile(files, "tls", ".properties"),
            List.of(
                "tls.test.mode.enable=false",
                "tls.server.need.client.auth=require",
                "tls.server.authClient=true",
                "tls.server.trustCertPath="
                    + theirs.writeCertificate(Files.createTempFile(files, "trusted", ".pem"))));
    return withFiles(spec).withJvmFlags("-Dtls.server.mode=enforcing", "-Dtls.config.file=" + file);
  }

  private Wire connect(Server server, Credential expected, Credential... client) throws Exception {
    return rig.own(
        new Wire(
            expected.expectOn(
                new Socket(InetAddress.getLoopbackAddress(), server.port()), client)));
  }

  private static void assertRefused(Wire wire) {
    assertThatThrownBy(() -> wire.call(Request.of(CLUSTER_INFO)))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageNotContaining("timed out");
  }

  private static String logOf(Server nameServer) throws IOException {
    return Files.readString(ServerLogs.directory(nameServer.home()).resolve("namesrv.log"));
  }
}
