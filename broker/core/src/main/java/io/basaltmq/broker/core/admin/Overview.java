package io.basaltmq.broker.core.admin;

import io.basaltmq.broker.core.stats.Activity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One broker's topics and groups, for people: in {@code bin/basalt} and the console. */
public final class Overview {
  private Overview() {}

  /**
   * Which topics or groups to list.
   *
   * @param contains a part of the name, in any case
   * @param page the {@code nextPage} of the reply before
   * @param system whether built-in names, and retry and dead-letter topics, are listed too
   */
  public record Query(
      @Nullable String contains, @Nullable String page, int limit, boolean system) {}

  /**
   * Topics by name.
   *
   * @param matching on all pages together
   */
  public record TopicPage(List<TopicEntry> topics, @Nullable String nextPage, int matching) {}

  /**
   * One topic.
   *
   * @param messages those that have not expired
   * @param sentPerSecond over the last minute
   * @param groups those that have offsets in it
   */
  public record TopicEntry(
      String name,
      int readQueues,
      int writeQueues,
      int permission,
      long messages,
      double sentPerSecond,
      int groups,
      long pendingTimers,
      long openTransactions) {}

  /** Groups by name. */
  public record GroupPage(List<GroupEntry> groups, @Nullable String nextPage, int matching) {}

  /**
   * One consumer group.
   *
   * @param lag the messages past its committed offsets, apart from retries
   * @param retries those that wait for their time, and those that are due and not consumed
   * @param deadLetters those that have neither expired nor been redriven
   * @param pulledPerSecond over the last minute
   */
  public record GroupEntry(
      String name, int members, long lag, long retries, long deadLetters, double pulledPerSecond) {}

  /** Which group to show. */
  public record OfGroup(String group) {}

  /**
   * One group, queue by queue.
   *
   * @param queuesLeftOut how many queues, those with the least lag, are not listed
   * @param problems what keeps the group from consuming, as sentences
   */
  public record GroupDetail(
      GroupEntry group,
      List<GroupMember> members,
      List<QueueLag> queues,
      int queuesLeftOut,
      List<String> problems) {}

  /**
   * One connected consumer.
   *
   * @param subscriptions each topic's filter expression
   */
  public record GroupMember(
      String clientId,
      String address,
      String language,
      String version,
      boolean broadcasting,
      Map<String, String> subscriptions) {}

  /**
   * How far a group has come in one queue.
   *
   * @param committed absent if it has never committed here
   * @param inFlight the part of the lag that it has pulled
   * @param holder the client that has locked the queue, or else the connected one that pulled last
   * @param oldest the first message of the lag
   */
  public record QueueLag(
      String topic,
      int queueId,
      long minOffset,
      long maxOffset,
      @Nullable Long committed,
      long lag,
      long inFlight,
      @Nullable String holder,
      boolean locked,
      @Nullable Unconsumed oldest) {}

  /**
   * A message that waits for its group.
   *
   * @param offsetId the id by which it can be looked up
   */
  public record Unconsumed(
      long queueOffset,
      String offsetId,
      String uniqueKey,
      String keys,
      String tags,
      long storedAtMillis,
      long ageMillis) {}

  /** What has been sent and pulled since the broker started. Bytes are of whole records. */
  public record Totals(long messagesIn, long bytesIn, long messagesOut, long bytesOut) {
    public static Totals of(Activity activity) {
      return new Totals(
          activity.sum(Activity.Count.MESSAGES_IN),
          activity.sum(Activity.Count.BYTES_IN),
          activity.sum(Activity.Count.MESSAGES_OUT),
          activity.sum(Activity.Count.BYTES_OUT));
    }
  }
}
