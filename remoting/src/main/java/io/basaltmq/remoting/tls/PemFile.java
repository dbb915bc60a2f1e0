package io.basaltmq.remoting.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** What a file of certificates or a key held when it was read, and the setting that names it. */
// Netty reads RSA and EC PRIVATE KEY only with Bouncy Castle: 0.9 MB of heap even with TLS off.
record PemFile(String setting, Path path, String text) {
  private static final int BYTES_MAX = 4 << 20;
  private static final String CONVERT = "convert it with openssl pkcs8 -topk8 -v2 aes256";
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)(-----END)?");
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (|ENCRYPTED |RSA |EC )PRIVATE KEY-----([^-]*)-----END");

  static PemFile read(String setting, Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      return new PemFile(setting, path, new String(in.readNBytes(BYTES_MAX), ISO_8859_1));
    } catch (IOException e) {
      throw new TlsProblem(setting, path, e);
    }
  }

  List<X509Certificate> certificates() {
    List<X509Certificate> found = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (Matcher block = CERTIFICATE.matcher(text); block.find(); ) {
        var encoded = new ByteArrayInputStream(Base64.getMimeDecoder().decode(block.group(1)));
        found.add((X509Certificate) factory.generateCertificate(encoded));
      }
    } catch (CertificateException | IllegalArgumentException e) {
      throw problem("holds a damaged certificate");
    }
    if (found.isEmpty()) {
      throw problem("holds no certificate in PEM form");
    }
    return found;
  }

  /** The private key, which is taken to be of the same kind as its certificate's. */
  PrivateKey key(PublicKey certified, String passwordSetting, String password) {
    Matcher block = KEY.matcher(text);
    if (!block.find()) {
      throw problem(
          text.contains("Proc-Type:")
              ? "is encrypted in OpenSSL's old way: " + CONVERT
              : "holds no private key in PEM form");
    }
    try {
      byte[] bytes = Base64.getMimeDecoder().decode(block.group(2));
      PKCS8EncodedKeySpec spec =
          switch (block.group(1)) {
            case "" -> new PKCS8EncodedKeySpec(bytes);
            case "ENCRYPTED " -> decrypt(bytes, passwordSetting, password);
            default -> wrap(bytes, certified);
          };
      return KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(spec);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw problem(
          "holds no valid %s key, which its certificate calls for"
              .formatted(certified.getAlgorithm()));
    }
  }

  /** PKCS #8 is a bare key behind the name of its algorithm, which the public key has too. */
  private static PKCS8EncodedKeySpec wrap(byte[] bare, PublicKey certified) {
    return new PKCS8EncodedKeySpec(
        Der.of(
            Der.SEQUENCE,
            Der.of(Der.INTEGER, new byte[1]),
            Der.firstOf(certified.getEncoded()),
            Der.of(Der.OCTET_STRING, bare)));
  }

  private PKCS8EncodedKeySpec decrypt(byte[] bytes, String passwordSetting, String password) {
    if (password.isEmpty()) {
      throw problem("is encrypted, and " + passwordSetting + " is not set");
    }
    try {
      var encrypted = new EncryptedPrivateKeyInfo(bytes);
      // PBES2 is a family, whose member only the parameters name.
      String algorithm =
          encrypted.getAlgName().equals("PBES2")
              ? encrypted.getAlgParameters().toString()
              : encrypted.getAlgName();
      Cipher cipher = Cipher.getInstance(algorithm);
      cipher.init(
          Cipher.DECRYPT_MODE,
          SecretKeyFactory.getInstance(algorithm)
              .generateSecret(new PBEKeySpec(password.toCharArray())),
          encrypted.getAlgParameters());
      return encrypted.getKeySpec(cipher);
    } catch (IOException | NoSuchAlgorithmException e) {
      throw problem("cannot be decrypted by Java: " + CONVERT);
    } catch (GeneralSecurityException e) {
      throw problem("cannot be decrypted with " + passwordSetting);
    }
  }

  TlsProblem problem(String what) {
    return new TlsProblem(setting, path, what);
  }

  /** Without the text, which may be a key. */
  @Override
  public String toString() {
    return path.toString();
  }
}
