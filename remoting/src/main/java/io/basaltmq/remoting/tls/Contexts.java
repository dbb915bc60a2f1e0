package io.basaltmq.remoting.tls;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One side's TLS context, which follows its files. They are read for each new connection, which
 * costs far less than its handshake and needs no watcher.
 */
final class Contexts {
  private static final Logger log = LoggerFactory.getLogger(Contexts.class);

  /** What differs between a server and a client. */
  interface Recipe {
    /** {@code trusted} is empty if no file is named. */
    SslContextBuilder begin(Optional<Identity> own, List<X509Certificate> trusted)
        throws GeneralSecurityException;
  }

  private final TlsSettings settings;
  private final TlsSettings.Side side;
  private final List<String> fileSettings = new ArrayList<>();
  private final Recipe recipe;
  private Map<String, PemFile> seen = Map.of();
  private @Nullable SslContext current;
  private @Nullable String complaint;

  Contexts(TlsSettings settings, TlsSettings.Side side, boolean verifies, Recipe recipe) {
    this.settings = settings;
    this.side = side;
    this.recipe = recipe;
    if (settings.has(side.certificate()) != settings.has(side.key())) {
      throw new TlsProblem(
          "%s and %s must be set together".formatted(side.certificate(), side.key()));
    }
    if (settings.has(side.certificate())) {
      fileSettings.addAll(List.of(side.certificate(), side.key()));
    }
    if (verifies && settings.has(side.trusted())) {
      fileSettings.add(side.trusted());
    }
  }

  /** Whether the operator has set anything that could be wrong. */
  boolean isCustom() {
    return !fileSettings.isEmpty()
        || settings.has(TlsSettings.CIPHERS)
        || settings.has(TlsSettings.PROTOCOLS);
  }

  /** Blocks. Throws only if there has never been a good one. */
  @CanIgnoreReturnValue
  synchronized SslContext latest() {
    try {
      Map<String, PemFile> files = new HashMap<>();
      fileSettings.forEach(name -> files.put(name, PemFile.read(name, settings.path(name))));
      if (current == null || !files.equals(seen)) {
        seen = files;
        current = build(files);
      }
      complaint = null;
    } catch (TlsProblem problem) {
      if (current == null) {
        throw problem;
      }
      if (!Objects.equals(complaint, problem.getMessage())) {
        complaint = problem.getMessage();
        log.error("{}. The certificates that were loaded before stay in use.", complaint);
      }
    }
    return current;
  }

  private SslContext build(Map<String, PemFile> files) {
    Optional<Identity> own = identity(files.get(side.certificate()), files.get(side.key()));
    PemFile trusted = files.get(side.trusted());
    try {
      SslContextBuilder builder =
          recipe
              .begin(own, trusted == null ? List.of() : trusted.certificates())
              .sslProvider(SslProvider.JDK);
      if (settings.has(TlsSettings.CIPHERS)) {
        builder.ciphers(settings.ciphers());
      }
      if (settings.has(TlsSettings.PROTOCOLS)) {
        builder.protocols(settings.protocols());
      }
      SslContext context = builder.build();
      tryOut(context);
      own.ifPresent(identity -> log.info("Loaded {}: {}", side.certificate(), identity));
      return context;
    } catch (GeneralSecurityException | SSLException e) {
      throw new TlsProblem(
          "TLS cannot be set up from %s: %s".formatted(files.values(), Throwables.getRootCause(e)));
    }
  }

  /** Only an engine finds out that a name is unknown, or that nothing is left to speak. */
  private static void tryOut(SslContext context) {
    try {
      context.newEngine(ByteBufAllocator.DEFAULT).beginHandshake();
    } catch (IllegalArgumentException | SSLException e) {
      throw new TlsProblem(
          "%s or %s: %s".formatted(TlsSettings.CIPHERS, TlsSettings.PROTOCOLS, e.getMessage()));
    }
  }

  private Optional<Identity> identity(@Nullable PemFile certificate, @Nullable PemFile key) {
    if (certificate == null || key == null) {
      return Optional.empty();
    }
    List<X509Certificate> chain = certificate.certificates();
    var identity =
        new Identity(
            key.key(chain.get(0).getPublicKey(), side.password(), settings.secret(side.password())),
            chain);
    if (!identity.isPair()) {
      throw key.problem("is not the key of the first certificate in " + certificate);
    }
    try {
      chain.get(0).checkValidity();
    } catch (GeneralSecurityException outOfDate) {
      log.warn(
          "{}: {} is not valid now, so peers that verify it will refuse it: {}",
          side.certificate(),
          certificate,
          outOfDate.getMessage());
    }
    return Optional.of(identity);
  }
}
