package io.basaltmq.transaction;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import io.basaltmq.common.lifecycle.Pace;
import io.basaltmq.common.lifecycle.Worker;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.pending.Proposer;
import io.basaltmq.store.file.queue.LiveQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks producers about the transactions that are due, for the owner's thread. Each lane has a
 * cursor, which moves back only for a new row, so nothing is scanned twice and no tombstone is met
 * again.
 */
final class Checker {
  private static final int PAGE = 128;
  private static final int ROWS_PER_ROUND = 1024;
  private static final Duration ROUND_PERIOD = Duration.ofMillis(50);

  /** A Java producer queues 2,000 checks and drops the rest, which would spend them unasked. */
  private static final int UNANSWERED_MAX = 512;

  /** A group's checks that are not answered yet. They are written off after a silent interval. */
  private static final class Unanswered {
    int count;
    long lastSignAt;
  }

  private final TransactionView view;
  private final TransactionStates states;
  private final TransactionChanges moves;
  private final Proposer proposer;
  private final LogReader log;
  private final CheckChannel producers;
  private final Pace rounds;
  private final Pace sinceUncounted;
  private final Map<Lane, Lane.Place> placed = new ConcurrentHashMap<>();
  private final Map<Lane, Lane.Place> cursors = new LinkedHashMap<>();
  private final Map<String, Unanswered> unanswered = new HashMap<>();
  private List<Transaction> checked = new ArrayList<>();
  private boolean paused;
  private boolean eager;
  private int rowsLeft;

  Checker(
      TransactionView view,
      TransactionStates states,
      TransactionChanges moves,
      Proposer proposer,
      LogReader log,
      CheckChannel producers,
      Ticker ticker) {
    this.view = view;
    this.states = states;
    this.moves = moves;
    this.proposer = proposer;
    this.log = log;
    this.producers = producers;
    this.rounds = new Pace(ticker);
    this.sinceUncounted = new Pace(ticker);
  }

  void load() throws IOException {
    view.lanes().forEach(lane -> revisit(lane, Lane.Place.FIRST));
  }

  /** The lane has a row at this place, which its cursor may have passed. For any thread. */
  void revisit(Lane lane, Lane.Place place) {
    if (!lane.equals(Lane.PARKED)) {
      placed.merge(lane, place, Comparators::min);
    }
  }

  void noteAnswer(String group, long now) {
    Unanswered waiting = unanswered.get(group);
    if (waiting != null) {
      waiting.lastSignAt = now;
      eager |= --waiting.count == UNANSWERED_MAX / 2;
      if (waiting.count == 0) {
        unanswered.remove(group);
      }
    }
  }

  long idleMillis() {
    if (cursors.isEmpty() && placed.isEmpty()) {
      return Worker.UNTIL_SIGNALLED;
    }
    return eager ? Worker.AGAIN : rounds.millisUntilDue(ROUND_PERIOD);
  }

  /** Sends a bounded number of checks, if it is time to look. */
  void run(long now, CheckRules rules) throws IOException {
    if (idleMillis() != Worker.AGAIN) {
      return;
    }
    rounds.restart();
    // Checks that could not be counted are due again at once, but were sent all the same.
    paused &= !sinceUncounted.isDue(rules.interval());
    if (paused) {
      eager = false;
      return;
    }
    for (Lane lane : List.copyOf(placed.keySet())) {
      cursors.merge(lane, requireNonNull(placed.remove(lane)), Comparators::min);
    }
    unanswered
        .values()
        .removeIf(waiting -> Math.abs(now - waiting.lastSignAt) > rules.interval().toMillis());
    rowsLeft = ROWS_PER_ROUND;
    eager = false;
    for (Lane lane : List.copyOf(cursors.keySet())) {
      if (rowsLeft > 0 && isReady(lane, now, rules)) {
        // It goes to the back, so that every lane has its turn.
        advance(lane, requireNonNull(cursors.remove(lane)), now, rules)
            .ifPresent(next -> cursors.put(lane, next));
      }
    }
    eager |= rowsLeft <= 0;
    moves.noteChecks(checked, uncounted -> revisitAll(uncounted.group()));
    checked = new ArrayList<>();
  }

  private boolean isReady(Lane lane, long now, CheckRules rules) {
    return rules.dueAt(lane.stage(), requireNonNull(cursors.get(lane)).since()) <= now
        && (!lane.stage().needsProducer()
            || (producers.hasProducer(lane.group()) && hasRoom(lane.group())));
  }

  private boolean hasRoom(String group) {
    Unanswered waiting = unanswered.get(group);
    return waiting == null || waiting.count < UNANSWERED_MAX;
  }

  /** Returns the lane's new cursor, unless it has been read to its end. */
  private Optional<Lane.Place> advance(Lane lane, Lane.Place from, long now, CheckRules rules)
      throws IOException {
    List<Lane.Place> page = view.places(lane, from, PAGE);
    for (Lane.Place place : page) {
      if (rules.dueAt(lane.stage(), place.since()) > now
          || states.isChanging(place.id())
          || proposer.isFull()) {
        return Optional.of(place);
      }
      Transaction current = states.find(place.id());
      boolean stillWaits =
          current != null && current.lane().equals(lane) && current.place().equals(place);
      if (current != null && stillWaits && !handle(current, now, rules)) {
        return Optional.of(place);
      }
      rowsLeft--;
    }
    eager |= page.size() == PAGE;
    return page.size() < PAGE ? Optional.empty() : Optional.of(page.get(PAGE - 1).next());
  }

  /** False if it must wait for a producer. */
  private boolean handle(Transaction due, long now, CheckRules rules) throws IOException {
    Proposer.Outcome againIfFailed =
        problem -> {
          if (problem != null) {
            revisit(due.lane(), due.place());
          }
        };
    MessageRecord record = log.readIfWhole(due.location());
    LiveQueue destination = record == null ? null : moves.destinationOf(due, record);
    if (record == null || destination == null) {
      moves.drop(due, againIfFailed);
    } else if (due.checks() >= rules.checksMax()) {
      moves.restate(
          due.waiting(Stage.PARKED, now, due.checks()), record, destination, againIfFailed);
    } else if (due.stage() == Stage.LAST_CHECKED) {
      // The limit has been raised since.
      note(due.waiting(Stage.CHECKED, due.since(), due.checks()));
    } else if (producers.isWithheld(due)) {
      // It spends no check, and goes to the back so as not to hold up the group's other topics.
      note(due.waiting(Stage.CHECKED, now, due.checks()));
    } else {
      return ask(
          due, moves.messageForCheck(due, record, destination, due.checks() + 1), now, rules);
    }
    return true;
  }

  private boolean ask(Transaction due, byte[] message, long now, CheckRules rules) {
    if (!hasRoom(due.group()) || !producers.ask(due, message)) {
      return false;
    }
    Unanswered waiting = unanswered.computeIfAbsent(due.group(), group -> new Unanswered());
    waiting.count++;
    waiting.lastSignAt = now;
    int checks = due.checks() + 1;
    note(due.waiting(checks < rules.checksMax() ? Stage.CHECKED : Stage.LAST_CHECKED, now, checks));
    return true;
  }

  private void note(Transaction next) {
    states.changing(next.id());
    checked.add(next);
  }

  private void revisitAll(String group) {
    paused = true;
    sinceUncounted.restart();
    for (Stage stage : Stage.values()) {
      revisit(Lane.of(stage, group), Lane.Place.FIRST);
    }
  }
}
