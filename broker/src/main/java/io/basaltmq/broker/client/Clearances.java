package io.basaltmq.broker.client;

import io.basaltmq.access.Logins;
import io.basaltmq.broker.metadata.BuiltInTopics;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.remoting.transport.Connection;
import org.jspecify.annotations.Nullable;

/** What a client may be sent without asking. Until the users are known, nothing. For any thread. */
public final class Clearances {
  private volatile @Nullable Logins logins;

  public void goBy(Logins known) {
    logins = known;
  }

  /** A pending message lies in a topic of the broker's, but belongs to the one it is bound for. */
  public static String topicOf(MessageRecord record) {
    String bound =
        BuiltInTopics.isInternal(record.topic()) ? record.property(Property.REAL_TOPIC) : "";
    return bound.isEmpty() ? record.topic() : bound;
  }

  public boolean mayConsume(Connection connection, String topic) {
    Logins known = logins;
    return known != null && known.mayConsume(connection, topic);
  }

  boolean mayPublish(Connection connection, String topic) {
    Logins known = logins;
    return known != null && known.mayPublish(connection, topic);
  }

  String userOn(Connection connection) {
    Logins known = logins;
    return known == null ? "" : known.userOn(connection);
  }
}
