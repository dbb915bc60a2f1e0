package io.basaltmq.remoting.tls;

import static io.basaltmq.remoting.tls.TlsSettings.AUTH_SERVER;
import static io.basaltmq.remoting.tls.TlsSettings.CLIENT;

import io.basaltmq.common.lifecycle.StartupException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether our own calls use TLS, and what they show and verify. */
public final class ClientTls {
  public static final ClientTls OFF = new ClientTls(null);

  private static final Logger log = LoggerFactory.getLogger(ClientTls.class);

  private final @Nullable Contexts contexts;

  private ClientTls(@Nullable Contexts contexts) {
    this.contexts = contexts;
  }

  /**
   * What {@code tls.enable} says among these system properties. Without it, whether a server with
   * the same settings would take only TLS.
   */
  public static boolean isEnabled(Properties system) {
    String value = system.getProperty(TlsSettings.ENABLE);
    if (value == null) {
      return ServerTls.isEnforced(TlsSettings.peek(system));
    }
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new TlsProblem(
          "%s: expected true or false, found \"%s\"".formatted(TlsSettings.ENABLE, value));
    }
    return Boolean.parseBoolean(value);
  }

  /**
   * As these system properties say, or {@link #OFF}.
   *
   * @throws StartupException if a setting or a file cannot be used
   */
  public static ClientTls from(Properties system, boolean on) {
    if (!on) {
      return OFF;
    }
    TlsSettings settings = TlsSettings.read(system);
    boolean verifies = settings.flag(AUTH_SERVER, settings.has(CLIENT.trusted()));
    if (!verifies && settings.has(CLIENT.trusted())) {
      log.warn(
          "Servers are not verified against {}, since {}=false", CLIENT.trusted(), AUTH_SERVER);
    }
    var contexts =
        new Contexts(
            settings,
            CLIENT,
            verifies,
            (own, trusted) -> {
              SslContextBuilder builder = SslContextBuilder.forClient();
              own.ifPresent(identity -> builder.keyManager(identity.key(), identity.chain()));
              if (verifies && trusted.isEmpty()) {
                // A public authority signs for anyone, so only the name tells servers apart.
                return builder.endpointIdentificationAlgorithm("HTTPS");
              }
              builder.endpointIdentificationAlgorithm(null);
              return verifies
                  ? builder.trustManager(trusted)
                  : builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
            });
    contexts.latest();
    return new ClientTls(contexts);
  }

  /** The context for one new connection, unless TLS is off. It reads files. */
  public Optional<SslContext> context() {
    return Optional.ofNullable(contexts).map(Contexts::latest);
  }
}
