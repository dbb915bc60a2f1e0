package io.basaltmq.simulation;

import static io.basaltmq.simulation.Invariants.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.simulation.History.Event;
import io.basaltmq.simulation.Model.Fate;
import io.basaltmq.simulation.Model.State;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.TopicQueues;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.store.file.write.AppendStatus;
import io.basaltmq.timer.RecallHandle;
import io.basaltmq.transaction.CheckChannel;
import io.basaltmq.transaction.Halves;
import io.basaltmq.transaction.Order;
import io.basaltmq.transaction.Transaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Producers and an operator. They make requests, and hold the store to each answer. */
final class Clients implements CheckChannel {
  static final List<String> TOPICS = List.of("Orders", "Rare");
  static final int QUEUES = 2;

  private static final String GROUP = "producers";

  /** A request whose answer has not been looked at. */
  private record Call(CompletableFuture<?> answer, Runnable onAnswer) {}

  /** A half message as its producer knows it, though a power cut may have taken it since. */
  private record Half(long id, long queueOffset, String body) {}

  private final Machine machine;
  private final History history;
  private final Random random;
  private final List<Call> calls = new ArrayList<>();
  private final List<Half> halves = new ArrayList<>();
  private final List<Half> asked = new ArrayList<>();
  private final List<RecallHandle> handles = new ArrayList<>();
  private final Set<String> changingTopics = new HashSet<>();
  private final SetMultimap<String, State> wishes = HashMultimap.create();
  private final Set<String> onceDue = new HashSet<>();
  private Node node;
  private int sent;

  Clients(Machine machine, History history, Random random) {
    this.machine = machine;
    this.history = history;
    this.random = random;
  }

  void connect(Node started) {
    node = started;
    calls.clear();
    changingTopics.clear();
  }

  boolean isWaiting() {
    return !calls.isEmpty();
  }

  void act() {
    String topic = TOPICS.get(random.nextInt(8) == 0 ? 1 : 0);
    int dice = random.nextInt(100);
    if (dice == 0 || !node.topics.containsKey(topic)) {
      createOrDelete(topic);
    } else if (dice < 60) {
      send(node.topics.get(topic).queues(), dice % 3 == 0, dice % 4 == 0 || dice % 5 == 0);
    } else if (dice < 68 && !handles.isEmpty()) {
      recall(recent(handles));
    } else if (dice < 90 && !halves.isEmpty()) {
      decide(recent(halves), false);
    } else if (!asked.isEmpty()) {
      decide(asked.remove(0), true);
    }
  }

  private <T> T recent(List<T> all) {
    return all.get(all.size() - 1 - random.nextInt(Math.min(all.size(), 6)));
  }

  private void createOrDelete(String topic) {
    if (changingTopics.add(topic)) {
      Node asking = node;
      boolean creates = !asking.topics.containsKey(topic);
      Marker.Kind kind = creates ? Marker.Kind.TOPIC_CREATED : Marker.Kind.TOPIC_DELETED;
      var changed =
          asking
              .store
              .markers()
              .append(new Marker(kind, topic, new byte[0]), random.nextBoolean())
              .thenAccept(
                  logOffset -> {
                    asking.topics.remove(topic);
                    if (creates) {
                      asking.install(topic, logOffset);
                    }
                  });
      calls.add(new Call(changed, () -> changingTopics.remove(topic)));
    }
  }

  private void send(TopicQueues topic, boolean transactional, boolean delayed) {
    String body = "m" + sent++;
    byte[] bytes = body.getBytes(UTF_8);
    var envelope = new Envelope(topic.name().getBytes(UTF_8), Machine.HOST);
    envelope.queueId = random.nextInt(QUEUES);
    LiveQueue queue = topic.queue(envelope.queueId);
    var properties = new ByteSink(256);
    Property.UNIQUE_KEY.write(bytes, properties);
    Property.KEYS.write(
        "k".repeat(1 + random.nextInt(random.nextInt(8) == 0 ? 1500 : 60)).getBytes(UTF_8),
        properties);
    if (delayed && random.nextInt(4) == 0) {
      Property.DELAY_LEVEL.write(1 + random.nextInt(2), properties);
    } else if (delayed) {
      Property.DELAY_MILLIS.write(
          1 + random.nextInt(random.nextBoolean() ? 600 : 60_000), properties);
    }
    if (transactional) {
      Halves rewriter = node.transactions.newHalves();
      check(rewriter.apply(envelope, properties, GROUP.getBytes(UTF_8), bytes), "no room");
      queue = rewriter.halfQueue();
    } else if (delayed) {
      handles.add(
          new RecallHandle(topic.name(), "b", node.delays.apply(envelope, properties), body));
      queue = node.delays.timerQueue();
    }
    var answer = new CompletableFuture<>();
    var batch = new AppendBatch(() -> answer.complete(null));
    new RecordEncoder(Machine.HOST)
        .encode(envelope, ByteBuffer.wrap(bytes), 0, bytes.length, properties, batch.records());
    batch.endRecord(0);
    batch.endPiece(queue, topic);
    node.store.ring().submit(batch);
    calls.add(new Call(answer, () -> sendAnswered(batch.piece(0), body, transactional)));
  }

  private void sendAnswered(AppendBatch.Piece piece, String body, boolean transactional) {
    Fate fate = history.model().fates.get(body);
    if (!piece.status().isInLog()) {
      check(fate == null, "%s was refused, and is stored", body);
      return;
    }
    check(
        fate != null && fate.firstOffset == piece.logOffset(),
        "%s is not where its answer says",
        body);
    if (machine.syncFlush && piece.status() == AppendStatus.STORED) {
      history.promise(piece.logOffset() + piece.bytes());
    }
    if (transactional) {
      halves.add(new Half(piece.logOffset(), piece.queueOffset(), body));
    }
  }

  private void recall(RecallHandle handle) {
    wishes.put(handle.uniqueKey(), State.RECALLED);
    CompletableFuture<Integer> taken = node.timers.recall(handle);
    calls.add(
        new Call(
            taken,
            () -> {
              if (!taken.isCompletedExceptionally() && taken.join() > 0) {
                Fate fate = history.model().fates.get(handle.uniqueKey());
                check(
                    fate.state == State.RECALLED,
                    "%s was recalled, and is %s",
                    fate.body,
                    fate.state);
                history.promise(fate.movedBy.end());
              }
            }));
  }

  private void decide(Half half, boolean answersCheck) {
    boolean commits = random.nextInt(3) > 0;
    wishes.put(half.body, commits ? State.VISIBLE : State.ROLLED_BACK);
    var claim = new Order.Claim(GROUP, half.queueOffset, List.of(half.body), answersCheck);
    CompletableFuture<Order.Result> result =
        node.transactions.submit(
            new Order(commits ? Order.Kind.COMMIT : Order.Kind.ROLL_BACK, half.id, claim));
    calls.add(
        new Call(
            result,
            () -> {
              if (!result.isCompletedExceptionally() && result.join() == Order.Result.DONE) {
                State state = history.model().fates.get(half.body).state;
                check(
                    state != State.OPEN
                        && state != State.PARKED
                        && commits != (state == State.ROLLED_BACK),
                    "%s has had its verdict, and is %s",
                    half.body,
                    state);
              }
            }));
  }

  @Override
  public boolean hasProducer(String group) {
    return true;
  }

  @Override
  public boolean ask(Transaction transaction, byte[] message) {
    Event half = Event.of(new MessageRecord().at(ByteBuffer.wrap(message), 0));
    return asked.add(new Half(half.logOffset(), half.record().queueOffset(), half.body()));
  }

  /** Call it whenever the clock has moved, since it may step back afterwards. */
  void noteDueTimers() {
    history.model().fates.values().forEach(this::noteIfDue);
  }

  private void noteIfDue(Fate fate) {
    if (fate.timer != null && fate.timer.dueAt() <= machine.time.millis()) {
      onceDue.add(fate.body);
    }
  }

  /** Checks that nothing has happened to a message before its time, or that nobody asked for. */
  void observe(List<Fate> moved) {
    for (Fate fate : moved) {
      noteIfDue(fate);
      if (fate.state == State.VISIBLE && fate.timer != null) {
        check(onceDue.contains(fate.body), "%s has fired early", fate.body);
      }
      boolean needsWish =
          fate.state == State.RECALLED
              || fate.state == State.ROLLED_BACK
              || (fate.state == State.VISIBLE && fate.transactional);
      check(
          !needsWish || wishes.containsEntry(fate.body, fate.state),
          "nobody asked that %s be %s",
          fate.body,
          fate.state);
    }
  }

  void takeAnswers() {
    for (Iterator<Call> each = calls.iterator(); each.hasNext(); ) {
      Call call = each.next();
      if (call.answer.isDone()) {
        each.remove();
        call.onAnswer.run();
      }
    }
  }
}
