package io.basaltmq.compat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Popper.Popped;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/**
 * Creates topics, uses them, deletes them and creates them again, while another client reads them.
 * Each message names its topic's incarnation, and an actor fails as soon as it sees anything of an
 * older one.
 */
public final class ChurnWorkload implements Workload {
  private static final int TOPICS = 4;
  private static final String KEY = "same-key";
  private static final int INVISIBLE_MILLIS = 100;

  /** A request that a stop left unanswered is made again. */
  private enum State {
    ABSENT,
    CREATING,
    LIVE,
    DELETING
  }

  /** One actor changes it. The other, and the follower, read its first three fields. */
  private static final class Topic {
    volatile MessageQueue queue = Rig.queue(Names.unique("churn"), 0);

    /** Rises when a deletion is acknowledged. */
    final AtomicInteger incarnation = new AtomicInteger();

    volatile long neededFrom = Long.MAX_VALUE;
    State state = State.ABSENT;
    final List<String> acknowledged = new ArrayList<>();
    long committed;

    String name() {
      return queue.getTopic();
    }

    String pullers() {
      return name() + "-pullers";
    }

    String poppers() {
      return name() + "-poppers";
    }
  }

  private final List<Topic> topics = Stream.generate(Topic::new).limit(TOPICS).toList();
  private final String watchers = Names.unique("watchers");
  private final AtomicInteger acknowledged = new AtomicInteger();
  private final AtomicInteger watched = new AtomicInteger();
  private int recreated;
  private int abandoned;
  private long latestLogOffset;

  @Override
  public List<Actor> actors() {
    Actor owner =
        (broker, random) -> {
          settle(broker);
          return () -> advance(broker, topics.get(random.nextInt(TOPICS)), random);
        };
    return List.of(
        owner, (broker, random) -> () -> watch(broker, topics.get(random.nextInt(TOPICS)), random));
  }

  @Override
  public int acknowledged() {
    return acknowledged.get();
  }

  @Override
  public long neededFrom() {
    return topics.stream().mapToLong(topic -> topic.neededFrom).min().orElseThrow();
  }

  /** Checks that each topic is as it was left. */
  @Override
  public void settle(BrokerApi broker) {
    for (Topic topic : topics) {
      switch (topic.state) {
        case ABSENT ->
            broker.call(Requests.pull(topic.queue, 0)).expect(ResponseCode.TOPIC_NOT_EXIST);
        case CREATING -> create(broker, topic);
        case LIVE -> checkLive(broker, topic);
        case DELETING -> delete(broker, topic);
      }
    }
  }

  @Override
  public Tally check(Follower seen) {
    var tally = new Tally();
    tally.events("recreated", recreated);
    tally.events("left deleted", abandoned);
    tally.events("sent", acknowledged.get());
    tally.events("read meanwhile", watched.get());
    return tally;
  }

  private void advance(BrokerApi broker, Topic topic, Random random) {
    if (topic.state == State.LIVE) {
      if (topic.acknowledged.isEmpty() || random.nextInt(3) > 0) {
        use(broker, topic, random);
      } else {
        delete(broker, topic);
      }
    } else if (topic.incarnation.get() > 0 && (abandoned == 0 || random.nextInt(5) == 0)) {
      // The first is not left to chance, or a short run may never leave a topic deleted.
      abandon(broker, topic);
    } else {
      create(broker, topic);
    }
  }

  private void create(BrokerApi broker, Topic topic) {
    topic.state = State.CREATING;
    broker.call(Requests.createTopic(topic.name(), 1)).ok();
    assertThat(broker.maxOffset(topic.queue)).as("the end of the new %s", topic.name()).isZero();
    assertThat(broker.committed(topic.pullers(), topic.queue))
        .as("an offset in the new %s", topic.name())
        .isEmpty();
    for (String group : List.of(topic.poppers(), watchers)) {
      assertThat(broker.committed(group, topic.queue).orElse(0))
          .as("the offset of %s in the new %s", group, topic.name())
          .isZero();
    }
    assertThat(pull(broker, topic.queue, 0)).as("pulled from the new %s", topic.name()).isEmpty();
    assertThat(pop(broker, topic.poppers(), topic.queue, 0))
        .as("popped from the new %s", topic.name())
        .isEmpty();
    assertThat(lookUp(broker, topic.queue)).as("found in the new %s", topic.name()).isEmpty();
    topic.neededFrom = latestLogOffset;
    topic.state = State.LIVE;
    recreated += topic.incarnation.get() > 0 ? 1 : 0;
  }

  /** Leaves messages, a consumer offset, and popped messages that soon return. */
  private void use(BrokerApi broker, Topic topic, Random random) {
    long end = 0;
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      String body = topic.incarnation.get() + "." + Names.unique("message");
      Frame reply = broker.call(Requests.send(topic.queue, body, Map.of("KEYS", KEY))).ok();
      topic.acknowledged.add(body);
      acknowledged.incrementAndGet();
      latestLogOffset = reply.logOffset();
      end = reply.number("queueOffset") + 1;
    }
    broker.commit(topic.pullers(), topic.queue, end);
    topic.committed = end;
    var popper = new Popper(broker, topic.poppers(), topic.name());
    List<Popped> popped = popper.pop(INVISIBLE_MILLIS);
    assertThat(popped).as("popped from %s", topic.name()).isNotEmpty();
    assertNotBefore(topic.incarnation.get(), popped.stream().map(Popped::message).toList());
    popper.ack(popped.get(0));
    checkLive(broker, topic);
  }

  private static void checkLive(BrokerApi broker, Topic topic) {
    List<MessageExt> stored = broker.read(topic.queue);
    assertNotBefore(topic.incarnation.get(), stored);
    assertThat(Messages.bodies(stored))
        .as("all of %s", topic.name())
        .containsAll(topic.acknowledged);
    assertNotBefore(topic.incarnation.get(), lookUp(broker, topic.queue));
    assertThat(broker.committed(topic.pullers(), topic.queue).orElse(0))
        .as("the offset in %s", topic.name())
        .isBetween(topic.committed, (long) stored.size());
  }

  private static void delete(BrokerApi broker, Topic topic) {
    topic.state = State.DELETING;
    broker.call(Requests.deleteTopic(topic.name())).ok();
    topic.incarnation.incrementAndGet();
    topic.neededFrom = Long.MAX_VALUE;
    topic.acknowledged.clear();
    topic.committed = 0;
    topic.state = State.ABSENT;
  }

  /** Goes on under new names, so that whatever the broker keeps of the old ones piles up. */
  private void abandon(BrokerApi broker, Topic topic) {
    for (String group : List.of(topic.pullers(), topic.poppers())) {
      broker
          .call(
              Request.of(RequestCode.DELETE_SUBSCRIPTIONGROUP)
                  .with("groupName", group)
                  .with("cleanOffset", true))
          .ok();
    }
    topic.queue = Rig.queue(Names.unique("churn"), 0);
    abandoned++;
    create(broker, topic);
  }

  /** Its polls wait, so that deletions overtake them. */
  private void watch(BrokerApi broker, Topic topic, Random random) {
    int incarnation = topic.incarnation.get();
    MessageQueue queue = topic.queue;
    List<MessageExt> seen =
        switch (random.nextInt(3)) {
          case 0 -> pull(broker, queue, 100);
          case 1 -> pop(broker, watchers, queue, 100);
          default -> lookUp(broker, queue);
        };
    assertNotBefore(incarnation, seen);
    watched.addAndGet(seen.size());
  }

  private static List<MessageExt> pull(BrokerApi broker, MessageQueue queue, int waitMillis) {
    Request pull =
        waitMillis == 0
            ? Requests.pull(queue, 0)
            : Requests.longPoll(queue, 0).with("suspendTimeoutMillis", waitMillis);
    return messagesOf(
        broker.call(pull),
        ResponseCode.PULL_NOT_FOUND,
        ResponseCode.PULL_RETRY_IMMEDIATELY,
        ResponseCode.PULL_OFFSET_MOVED,
        ResponseCode.TOPIC_NOT_EXIST);
  }

  private static List<MessageExt> pop(
      BrokerApi broker, String group, MessageQueue queue, int waitMillis) {
    Request pop =
        new Popper(broker, group, queue.getTopic())
            .request(INVISIBLE_MILLIS)
            .with("pollTime", waitMillis);
    return messagesOf(broker.call(pop), ResponseCode.POLLING_TIMEOUT, ResponseCode.TOPIC_NOT_EXIST);
  }

  private static List<MessageExt> lookUp(BrokerApi broker, MessageQueue queue) {
    return messagesOf(
        broker.call(Requests.queryByKey(queue.getTopic(), KEY)), ResponseCode.QUERY_NOT_FOUND);
  }

  private static List<MessageExt> messagesOf(Frame reply, Integer... codesOfNone) {
    return List.of(codesOfNone).contains(reply.code()) ? List.of() : reply.ok().messages();
  }

  private static void assertNotBefore(int incarnation, List<MessageExt> messages) {
    for (MessageExt message : messages) {
      assertThat(Integer.parseInt(Follower.nameOf(message)))
          .as("the incarnation of %s", message)
          .isGreaterThanOrEqualTo(incarnation);
    }
  }
}
