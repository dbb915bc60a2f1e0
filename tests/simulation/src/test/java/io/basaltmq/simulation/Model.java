package io.basaltmq.simulation;

import static io.basaltmq.simulation.Invariants.check;

import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.simulation.History.Event;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.timer.TimerKey;
import io.basaltmq.transaction.Transactions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a log means, worked out by other means than the store's. A message is known by its body,
 * which is unique, and not by the links between records.
 */
final class Model {
  static final String TIMER_TOPIC = "rmq_sys_wheel_timer";

  enum State {
    NEW,
    OPEN,
    PARKED,
    TIMED,
    VISIBLE,
    RECALLED,
    ROLLED_BACK,
    DROPPED
  }

  /** One message's way so far. */
  static final class Fate {
    final String body;
    final String topic;
    final long firstOffset;
    final boolean transactional;
    State state = State.NEW;
    TimerKey timer;
    Event movedBy;

    private Fate(Event first, String topic) {
      this.body = first.body();
      this.topic = topic;
      this.firstOffset = first.logOffset();
      this.transactional = first.topic().equals(Transactions.HALF_TOPIC);
    }
  }

  record QueueName(String topic, int id) {}

  final Map<QueueName, List<Event>> queues = new HashMap<>();
  final Map<String, Fate> fates = new LinkedHashMap<>();

  /** Of the topics that exist. */
  final Map<String, Long> bornAt = new TreeMap<>();

  long floor;

  private final Map<Long, Fate> byId = new HashMap<>();
  private final List<Fate> moved = new ArrayList<>();
  private Event inHand;

  /** The messages whose state has changed since the last call. */
  List<Fate> takeMoved() {
    List<Fate> taken = List.copyOf(moved);
    moved.clear();
    return taken;
  }

  private void move(Fate fate, State to, State... from) {
    check(
        Arrays.asList(from).contains(fate.state),
        "%s takes effect twice: it is %s, and becomes %s",
        fate.body,
        fate.state,
        to);
    fate.state = to;
    fate.movedBy = inHand;
    moved.add(fate);
  }

  void apply(Event event) {
    inHand = event;
    MessageRecord record = event.record();
    List<Event> queue =
        queues.computeIfAbsent(
            new QueueName(event.topic(), record.queueId()), name -> new ArrayList<>());
    check(
        record.queueOffset() == queue.size(),
        "an offset must name one message, but %s goes from %s to %s at log offset %s",
        event.topic(),
        queue.size() - 1,
        record.queueOffset(),
        event.logOffset());
    queue.add(event);
    switch (event.topic()) {
      case Marker.TOPIC -> apply(Marker.in(record), event.logOffset());
      case Transactions.HALF_TOPIC -> move(pending(event), State.OPEN, State.NEW, State.OPEN);
      case Transactions.PARKED_TOPIC -> move(pending(event), State.PARKED, State.OPEN);
      case TIMER_TOPIC -> time(pending(event), event);
      default ->
          move(
              fateOf(event, event.topic()),
              State.VISIBLE,
              State.NEW,
              State.OPEN,
              State.PARKED,
              State.TIMED);
    }
  }

  private void time(Fate fate, Event event) {
    move(fate, State.TIMED, State.NEW, State.OPEN, State.PARKED, State.TIMED);
    if (fate.timer == null) {
      long dueAt = Long.parseLong(event.record().property(Property.DUE_AT));
      fate.timer = new TimerKey(dueAt, event.logOffset());
    }
  }

  private Fate pending(Event event) {
    Fate fate = fateOf(event, event.record().property(Property.REAL_TOPIC));
    byId.put(event.logOffset(), fate);
    return fate;
  }

  private Fate fateOf(Event event, String topic) {
    Fate fate = fates.computeIfAbsent(event.body(), body -> new Fate(event, topic));
    check(!isOrphan(fate), "%s has outlived its topic", fate.body);
    return fate;
  }

  /** Whether its topic has been deleted since it was sent. */
  boolean isOrphan(Fate fate) {
    return bornAt.getOrDefault(fate.topic, Long.MAX_VALUE) > fate.firstOffset;
  }

  private void apply(Marker marker, long logOffset) {
    ByteBuffer payload = ByteBuffer.wrap(marker.payload());
    if (marker.resetsTopic()) {
      queues.keySet().removeIf(name -> name.topic.equals(marker.subject()));
    }
    switch (marker.kind()) {
      case TOPIC_CREATED -> bornAt.put(marker.subject(), logOffset);
      case TOPIC_DELETED -> bornAt.remove(marker.subject());
      case FLOOR -> floor = Math.max(floor, marker.floorOffset());
      case TIMERS_RECALLED ->
          timersIn(payload).forEach(fate -> move(fate, State.RECALLED, State.TIMED));
      case TIMERS_DROPPED -> timersIn(payload).forEach(this::drop);
      case TRANSACTION_ROLLED_BACK ->
          move(byId.get(payload.getLong()), State.ROLLED_BACK, State.OPEN, State.PARKED);
      case TRANSACTION_DROPPED -> drop(byId.get(payload.getLong()));
      default -> {}
    }
  }

  private List<Fate> timersIn(ByteBuffer payload) {
    List<Fate> timers = new ArrayList<>();
    for (int at = Long.BYTES; at < payload.limit(); at += 2 * Long.BYTES) {
      timers.add(byId.get(payload.getLong(at)));
    }
    return timers;
  }

  /** One that has just been delivered loses nothing by it. */
  private void drop(Fate fate) {
    if (fate.state != State.VISIBLE) {
      check(isOrphan(fate), "%s is dropped, though its topic exists", fate.body);
      move(fate, State.DROPPED, State.TIMED, State.OPEN, State.PARKED);
    }
  }

  /** Those in this state whose topic exists. */
  List<Fate> living(State state) {
    return fates.values().stream().filter(fate -> fate.state == state && !isOrphan(fate)).toList();
  }
}
