package io.basaltmq.broker.core.client;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which session gets the replies for a client id. Any heartbeat can claim any id, so an id stays
 * with the user who claimed it first. For one thread at a time.
 */
final class ClientIds {
  /** Long enough for a client that has lost its session to come back. */
  static final Duration KEPT_FOR = Duration.ofMinutes(2);

  private static final int KEPT_MAX = 16_384;

  private record Claim(String clientId, String user) {}

  private final Map<Session, Claim> claims = new HashMap<>();
  private final Map<String, Session> holders = new HashMap<>();
  private final Cache<HashCode, String> formerUsers;

  ClientIds(Ticker ticker) {
    formerUsers =
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .expireAfterWrite(KEPT_FOR)
            .maximumSize(KEPT_MAX)
            .build();
  }

  /** False if the id is another user's. With authentication off, every user's name is empty. */
  boolean claim(String clientId, String user, Session session) {
    var claim = new Claim(clientId, user);
    if (claim.equals(claims.get(session))) {
      return true;
    }
    Session holder = holders.get(clientId);
    String owner =
        holder == null
            ? formerUsers.getIfPresent(digest(clientId))
            : requireNonNull(claims.get(holder)).user;
    if (!session.equals(holder) && !Strings.isNullOrEmpty(owner) && !owner.equals(user)) {
      return false;
    }
    release(session);
    claims.remove(holder);
    holders.put(clientId, session);
    claims.put(session, claim);
    return true;
  }

  void release(Session session) {
    Claim claim = claims.remove(session);
    if (claim != null) {
      holders.remove(claim.clientId);
      if (!claim.user.isEmpty()) {
        formerUsers.put(digest(claim.clientId), claim.user);
      }
    }
  }

  @Nullable Session sessionOf(String clientId) {
    return holders.get(clientId);
  }

  /** A client chooses its id's length. */
  private static HashCode digest(String clientId) {
    return Hashing.sha256().hashUnencodedChars(clientId);
  }
}
