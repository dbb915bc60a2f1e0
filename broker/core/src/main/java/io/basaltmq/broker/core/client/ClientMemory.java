package io.basaltmq.broker.core.client;

import com.google.common.base.Strings;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.common.refusal.Limit;
import java.util.HashMap;
import java.util.Map;

/**
 * The heap that heartbeats may take. The first half goes to whoever asks. The second goes in small
 * shares, so that a client with very many subscriptions leaves room for those with few.
 */
final class ClientMemory {
  /** One session's place in a group of consumers or of producers. */
  record Place(String group, boolean consumes) {}

  private static final int PLACE_BYTES = 512;
  private static final int SUBSCRIPTION_BYTES = 256;
  private static final int SHARES = 64;

  /** What a character may take once it is parsed as SQL92, and otherwise. */
  private static final int SQL_CHAR_BYTES = 32;

  private static final int CHAR_BYTES = 4;

  private static final class Account {
    final Map<Place, Long> places = new HashMap<>();
    long bytes;
  }

  private final Map<Session, Account> accounts = new HashMap<>();
  private final Limit limit;
  private long usedBytes;

  ClientMemory(Limit limit) {
    this.limit = limit;
  }

  /** Charges for a producer, or throws a refusal. */
  void charge(Client client, Heartbeat.ProducerData producer) {
    charge(client, new Place(producer.groupName(), false), 0, false);
  }

  /** Charges for a consumer in place of its last heartbeat, or throws a refusal. */
  void charge(Client client, Heartbeat beat, Heartbeat.ConsumerData consumer) {
    long bytes = consumer.subscriptionDataSet().stream().mapToLong(ClientMemory::bytesOf).sum();
    charge(client, new Place(consumer.groupName(), true), bytes, beat.omitsSubscriptions());
  }

  private static long bytesOf(Heartbeat.SubscriptionData data) {
    String type = Strings.nullToEmpty(data.expressionType());
    long charBytes =
        type.isEmpty() || type.equals(MessageFilter.BY_TAG) ? CHAR_BYTES : SQL_CHAR_BYTES;
    return SUBSCRIPTION_BYTES
        + (long) Character.BYTES * (data.topic().length() + type.length())
        + charBytes * Strings.nullToEmpty(data.subString()).length();
  }

  private synchronized void charge(
      Client client, Place place, long subscriptionBytes, boolean keepsOld) {
    Account account = accountOf(client.session());
    long before = account.places.getOrDefault(place, 0L);
    long bytes =
        PLACE_BYTES
            + subscriptionBytes
            + (long) Character.BYTES * (client.id().length() + place.group.length());
    long growth = keepsOld ? Math.max(0, bytes - before) : bytes - before;
    long free = limit.max() - usedBytes;
    if (growth > 0 && free - growth < limit.max() / 2 && account.bytes + growth > free / SHARES) {
      throw limit.refusal("this client in the group " + place.group);
    }
    account.places.put(place, before + growth);
    account.bytes += growth;
    usedBytes += growth;
  }

  synchronized void release(Session session, Place place) {
    Account account = accounts.get(session);
    Long bytes = account == null ? null : account.places.remove(place);
    if (account != null && bytes != null) {
      account.bytes -= bytes;
      usedBytes -= bytes;
    }
  }

  private Account accountOf(Session session) {
    Account account = accounts.get(session);
    if (account == null) {
      account = new Account();
      accounts.put(session, account);
      session.onClose(() -> releaseAll(session));
    }
    return account;
  }

  private synchronized void releaseAll(Session session) {
    Account account = accounts.remove(session);
    usedBytes -= account == null ? 0 : account.bytes;
  }
}
