package io.basaltmq.remoting.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;

/** A private key and its certificate, which is the first of the chain. */
record Identity(PrivateKey key, List<X509Certificate> chain) {
  private static final String SHA256_WITH_RSA = "300d06092a864886f70d01010b0500";
  private static final String SHA256_WITH_ECDSA = "300a06082a8648ce3d040302";
  private static final String COMMON_NAME = "0603550403";
  private static final String VERSION_3 = "a003020102";

  /** A new key with a certificate that it signed itself. The JDK has no public way to make one. */
  static Identity selfMade(boolean rsa) throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(rsa ? "RSA" : "EC");
    generator.initialize(rsa ? 2048 : 256);
    KeyPair pair = generator.generateKeyPair();

    HexFormat hex = HexFormat.of();
    byte[] algorithm = hex.parseHex(rsa ? SHA256_WITH_RSA : SHA256_WITH_ECDSA);
    byte[] commonName =
        Der.of(
            Der.SEQUENCE, hex.parseHex(COMMON_NAME), text(Der.UTF8_STRING, "BasaltMQ self-made"));
    byte[] name = Der.of(Der.SEQUENCE, Der.of(Der.SET, commonName));
    byte[] serial = new BigInteger(64, new SecureRandom()).setBit(64).toByteArray();
    byte[] always =
        Der.of(
            Der.SEQUENCE,
            text(Der.UTC_TIME, "000101000000Z"),
            text(Der.GENERALIZED_TIME, "99991231235959Z"));
    byte[] claim =
        Der.of(
            Der.SEQUENCE,
            hex.parseHex(VERSION_3),
            Der.of(Der.INTEGER, serial),
            algorithm,
            name,
            always,
            name,
            pair.getPublic().getEncoded());
    byte[] proof = Der.of(Der.BIT_STRING, new byte[1], sign(pair.getPrivate(), claim));
    var encoded = new ByteArrayInputStream(Der.of(Der.SEQUENCE, claim, algorithm, proof));
    var certificate =
        (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(encoded);
    return new Identity(pair.getPrivate(), List.of(certificate));
  }

  /** Whether the key is the certificate's. Halfway through a renewal it is not. */
  boolean isPair() {
    byte[] sample = {1};
    try {
      Signature check = signatureFor(key);
      check.initVerify(chain.get(0).getPublicKey());
      check.update(sample);
      return check.verify(sign(key, sample));
    } catch (GeneralSecurityException mismatch) {
      return false;
    }
  }

  private static byte[] sign(PrivateKey key, byte[] data) throws GeneralSecurityException {
    Signature signature = signatureFor(key);
    signature.initSign(key);
    signature.update(data);
    return signature.sign();
  }

  private static Signature signatureFor(PrivateKey key) throws GeneralSecurityException {
    return Signature.getInstance(
        switch (key.getAlgorithm()) {
          case "RSA" -> "SHA256withRSA";
          case "EC" -> "SHA256withECDSA";
          default -> key.getAlgorithm();
        });
  }

  private static byte[] text(int tag, String text) {
    return Der.of(tag, text.getBytes(US_ASCII));
  }

  @Override
  public String toString() {
    return "%s, valid until %s"
        .formatted(chain.get(0).getSubjectX500Principal(), chain.get(0).getNotAfter().toInstant());
  }
}
