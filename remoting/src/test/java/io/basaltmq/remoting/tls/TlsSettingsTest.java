package io.basaltmq.remoting.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.basaltmq.common.lifecycle.StartupException;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsSettingsTest {
  private static final String FILES = "tls.server.certPath=@/cert tls.server.keyPath=@/key ";

  @TempDir Path directory;

  @BeforeEach
  void writeFiles() throws Exception {
    write(Identity.selfMade(false));
    pem("other", "PRIVATE KEY", Identity.selfMade(false).key().getEncoded());
    pem("damaged", "CERTIFICATE", new byte[] {0x30, 0x10, 1});
    pem("locked", "ENCRYPTED PRIVATE KEY", new byte[8]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tls.server.mode=enforce | tls.server.mode: expected one of [disabled, permissive, enforcing]",
        "tls.server.need.client.auth=required | expected one of [none, optional, require]",
        "tls.server.authClient=yes | tls.server.authClient: expected one of [true, false]",
        "tls.server.need.client.auth=require | needs tls.server.trustCertPath",
        "tls.server.need.client.auth=optional | optional needs tls.server.trustCertPath",
        "tls.server.need.client.auth=require tls.server.mode=disabled | asks for client certificates",
        "tls.server.need.client.auth=none tls.server.authClient=true | no client is verified",
        "tls.test.mode.enable=false | needs tls.server.certPath",
        "tls.config.file=@/none | tls.config.file: @/none does not exist",
        "tls.server.certPath=@/cert | must be set together",
        "tls.ciphers=ROT13 | tls.ciphers or tls.protocols",
        "tls.protocols=TLSv9 | tls.ciphers or tls.protocols",
        FILES + "tls.server.certPath=@/none | tls.server.certPath: @/none does not exist",
        FILES + "tls.server.certPath=@ | tls.server.certPath: @ cannot be read",
        FILES + "tls.server.certPath=@/key | @/key holds no certificate",
        FILES + "tls.server.certPath=@/damaged | @/damaged holds a damaged certificate",
        FILES + "tls.server.keyPath=@/cert | tls.server.keyPath: @/cert holds no private key",
        FILES + "tls.server.keyPath=@/other | @/other is not the key of the first certificate",
        FILES + "tls.server.keyPath=@/locked | tls.server.keyPassword is not set",
        FILES + "tls.server.keyPath=@/locked tls.server.keyPassword=x | cannot be decrypted"
      })
  void whatCannotBeUsedStopsTheStartWithOneLine(String settings, String message) {
    assertThatThrownBy(() -> ServerTls.from(properties(settings)))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(message.replace("@", directory.toString()))
        .hasMessageNotContaining("\n");
  }

  @Test
  void aRequiredCertificateIsRequiredInTestModeAndWithoutAuthClient() {
    ServerTls tls =
        ServerTls.from(
            properties("tls.server.need.client.auth=require tls.server.trustCertPath=@/cert"));
    assertThat(tls.context().join().newEngine(ByteBufAllocator.DEFAULT).getNeedClientAuth())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tls.server.need.client.auth=require",
        "tls.server.need.client.auth=require tls.server.mode=permissive",
        "tls.server.authClient=true"
      })
  void whatAsksForCertificatesLetsNobodyInWithout(String settings) {
    Properties system = properties(settings + " tls.server.trustCertPath=@/cert");
    ServerTls tls = ServerTls.from(system);

    assertThat(tls.takesPlain()).isFalse();
    assertThat(tls.context().join().newEngine(ByteBufAllocator.DEFAULT).getNeedClientAuth())
        .isTrue();
    assertThat(ClientTls.isEnabled(system)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "tls.server.mode=permissive, false",
    "tls.server.mode=enforcing, true",
    "tls.config.file=@/file, true",
    "tls.server.mode=enforcing tls.enable=false, false",
    "tls.enable=true, true"
  })
  void ownCallsUseTlsWhereItIsEnforced(String settings, boolean used) throws IOException {
    Files.writeString(directory.resolve("file"), "tls.server.mode=enforcing");

    assertThat(ClientTls.isEnabled(properties(settings))).isEqualTo(used);
  }

  @Test
  void theFileMaySetTheModeButNotOverrideIt() throws IOException {
    Files.writeString(directory.resolve("file"), "tls.server.mode=disabled");
    assertThat(ServerTls.from(properties("tls.config.file=@/file")).takesTls()).isFalse();
    assertThat(
            ServerTls.from(properties("tls.config.file=@/file tls.server.mode=enforcing"))
                .takesPlain())
        .isFalse();
  }

  @Test
  void ciphersMayHaveOpenSslsNames() {
    ServerTls tls = ServerTls.from(properties(FILES + "tls.ciphers=ECDHE-ECDSA-AES128-GCM-SHA256"));
    assertThat(tls.context().join().cipherSuites())
        .containsExactly("TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");
  }

  @Test
  void aBareRsaKeyIsRead() throws Exception {
    Identity rsa = Identity.selfMade(true);
    write(rsa);
    byte[] wrapped = rsa.key().getEncoded();
    int wrapperBytes = 26;
    pem("key", "RSA PRIVATE KEY", Arrays.copyOfRange(wrapped, wrapperBytes, wrapped.length));
    assertThat(
            PemFile.read("key", directory.resolve("key"))
                .key(rsa.chain().get(0).getPublicKey(), "", ""))
        .isEqualTo(rsa.key());
  }

  @Test
  void onlyAWholeRenewalReplacesTheContext() throws Exception {
    ServerTls tls = ServerTls.from(properties(FILES));
    SslContext first = tls.context().join();
    Identity next = Identity.selfMade(false);
    pem("cert", "CERTIFICATE", next.chain().get(0).getEncoded());
    assertThat(tls.context().join()).isSameAs(first);
    Files.delete(directory.resolve("key"));
    assertThat(tls.context().join()).isSameAs(first);
    write(next);
    assertThat(tls.context().join()).isNotSameAs(first).isSameAs(tls.context().join());
  }

  private void write(Identity identity) throws IOException, GeneralSecurityException {
    pem("cert", "CERTIFICATE", identity.chain().get(0).getEncoded());
    pem("key", "PRIVATE KEY", identity.key().getEncoded());
  }

  private void pem(String name, String label, byte[] bytes) throws IOException {
    Files.writeString(
        directory.resolve(name),
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label));
  }

  private Properties properties(String settings) {
    var properties = new Properties();
    for (String setting : Splitter.on(' ').omitEmptyStrings().split(settings)) {
      List<String> parts = Splitter.on('=').splitToList(setting);
      properties.setProperty(parts.get(0), parts.get(1).replace("@", directory.toString()));
    }
    return properties;
  }
}
