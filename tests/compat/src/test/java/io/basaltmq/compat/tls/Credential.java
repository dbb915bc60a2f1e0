package io.basaltmq.compat.tls;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** A key from {@code keytool}, with a certificate that it signed itself. */
record Credential(KeyStore store) {
  static final String PASSWORD = "open-sesame";
  private static final String ALIAS = "own";

  static Credential make(Path directory, String name) throws Exception {
    Path file = directory.resolve(name + ".p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    var command =
        new ProcessBuilder(
            keytool,
            "-J-XX:TieredStopAtLevel=1",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            ALIAS,
            "-dname",
            "CN=" + name,
            "-storepass",
            PASSWORD,
            "-keystore",
            file.toString());
    try (ChildProcess process = ChildProcess.start(command, directory.resolve(name + ".txt"))) {
      assertThat(process.awaitExit()).as(process.output()).isZero();
    }
    return new Credential(KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()));
  }

  Certificate certificate() throws GeneralSecurityException {
    return store.getCertificate(ALIAS);
  }

  Path writeCertificate(Path file) throws Exception {
    return writePem(file, "CERTIFICATE", certificate().getEncoded());
  }

  /** Encrypted with {@link #PASSWORD}. */
  Path writeKey(Path file) throws Exception {
    String algorithm = "PBEWithSHA1AndDESede";
    Cipher cipher = Cipher.getInstance(algorithm);
    cipher.init(
        Cipher.ENCRYPT_MODE,
        SecretKeyFactory.getInstance(algorithm)
            .generateSecret(new PBEKeySpec(PASSWORD.toCharArray())));
    byte[] encrypted = cipher.doFinal(store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
    return writePem(
        file,
        "ENCRYPTED PRIVATE KEY",
        new EncryptedPrivateKeyInfo(cipher.getParameters(), encrypted).getEncoded());
  }

  /** TLS over the socket, to a server that must show this certificate, as any of these clients. */
  SSLSocket expectOn(Socket socket, Credential... clients) throws Exception {
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    KeyManager[] keys = null;
    for (Credential client : clients) {
      var factory = KeyManagerFactory.getInstance("SunX509");
      factory.init(client.store, PASSWORD.toCharArray());
      keys = factory.getKeyManagers();
    }
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys, trust.getTrustManagers(), null);
    return (SSLSocket)
        context.getSocketFactory().createSocket(socket, Ports.LOOPBACK, socket.getPort(), true);
  }

  private static Path writePem(Path file, String label, byte[] bytes) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label));
  }
}
