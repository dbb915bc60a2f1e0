package io.basaltmq.broker.core.metadata;

import io.basaltmq.access.User;
import io.basaltmq.access.Users;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import io.basaltmq.store.rocksdb.metadata.UserRows;
import java.io.IOException;

/** Keeps users as markers in the log, and so as rows in the metadata. */
public final class UserMarkers {
  private UserMarkers() {}

  public static Users newUsers(MetadataLog log) {
    return new Users(
        (name, user) -> {
          if (user == null) {
            log.append(Marker.Kind.USER_DELETED, name, new byte[0], true);
          } else {
            log.append(Marker.Kind.USER_PUT, name, user.encode(), true);
          }
        });
  }

  /** Call it once the store is recovered. A slave's users then follow the rows. */
  public static void load(Users users, MetadataStore store, boolean isSlave) throws IOException {
    UserRows.Listener follower =
        (name, payload) -> users.follow(name, payload == null ? null : User.decode(name, payload));
    if (isSlave) {
      store.users().tell(follower);
    }
    store.users().forEach(follower::userChanged);
    if (!isSlave && store.awaitsImport()) {
      // RocketMQ's users are only rows so far, which no slave would get.
      users.all().forEach(user -> users.restate(user.name()));
    }
  }
}
