package io.basaltmq.access;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection, and the user whom its last signature proved. */
public final class ConnectionLogin {
  private final Origin origin;
  private volatile @Nullable User proven;

  public ConnectionLogin(Origin origin) {
    this.origin = origin;
  }

  public Origin origin() {
    return origin;
  }

  /** The user as it was at that time. */
  Optional<User> proven() {
    return Optional.ofNullable(proven);
  }

  void prove(Optional<User> user) {
    proven = user.orElse(null);
  }
}
