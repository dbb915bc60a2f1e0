package io.basaltmq.controller;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.common.lifecycle.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a controller that starts without a log from breaking promises that it has forgotten. Raft
 * counts on a member to remember its votes and the entries that it took, and a new member cannot be
 * told from one whose store was lost. So it first asks all others how far they are. Until it has
 * caught up, it acts as if it had the highest term and the longest log that they reported.
 */
final class EmptyLogGuard {
  /** Has another controller say its term and its last entry. */
  @FunctionalInterface
  interface Survey {
    RequestVoteReplyProto ask(String id) throws IOException;
  }

  private record Floor(long term, TermIndex lastEntry) {}

  private static final Logger log = LoggerFactory.getLogger(EmptyLogGuard.class);
  private static final TermIndex NO_ENTRY = TermIndex.valueOf(0, 0);

  private final Path marker;
  private final Set<String> unheard;
  private final CountDownLatch filled = new CountDownLatch(1);
  private Floor reported = new Floor(0, NO_ENTRY);
  private Set<String> announced = Set.of();

  /** Null until all others have answered. */
  private volatile @Nullable Floor floor;

  /** The marker is a file that exists from an empty start until the log has caught up. */
  EmptyLogGuard(Path marker, Collection<String> others) {
    this.marker = marker;
    this.unheard = new TreeSet<>(others);
  }

  /** Call it before anything is served. */
  void begin(boolean hasLog) throws IOException {
    if (!hasLog) {
      DurableFiles.replace(marker, new byte[0]);
    } else if (!Files.exists(marker)) {
      filled.countDown();
    }
  }

  boolean isDone() {
    return filled.getCount() == 0;
  }

  /** Call it until it is done. It waits for the others' answers. */
  synchronized void step(Survey survey, @Nullable TermIndex applied) throws IOException {
    if (isDone()) {
      return;
    }
    unheard.removeIf(id -> hear(survey, id));
    if (!unheard.isEmpty()) {
      if (!announced.equals(unheard)) {
        announced = Set.copyOf(unheard);
        log.warn(
            "This controller's store is new or was emptied. It takes no part until every other controller has answered once. Waiting for {}.",
            String.join(", ", unheard));
      }
      return;
    }
    floor = reported;
    // An entry of that term shows that its election is over, whomever this one voted for.
    if (applied != null
        && applied.getTerm() >= Math.max(1, reported.term)
        && applied.compareTo(reported.lastEntry) >= 0) {
      Files.delete(marker);
      filled.countDown();
      log.info("This controller has caught up with the others, and counts in full.");
    }
  }

  private boolean hear(Survey survey, String id) {
    try {
      RequestVoteReplyProto reply = survey.ask(id);
      reported =
          new Floor(
              Math.max(reported.term, reply.getTerm()),
              Comparators.max(reported.lastEntry, TermIndex.valueOf(reply.getLastEntry())));
      return true;
    } catch (IOException e) {
      log.debug("{} does not say how far it is: {}", id, e.toString());
      return false;
    }
  }

  /** Returns at once unless the others have all answered, and have a log to give. */
  void await(Duration patience) {
    Floor known = floor;
    if (known != null && !known.lastEntry.equals(NO_ENTRY)) {
      var unused = Uninterruptibles.awaitUninterruptibly(filled, patience);
    }
  }

  /** Whether this one may vote for the candidate, which may be itself. */
  boolean mayBack(RequestVoteRequestProto candidate) {
    Floor known = floor;
    return isDone()
        || (known != null
            && (candidate.getPreVote() || candidate.getCandidateTerm() > known.term)
            && TermIndex.valueOf(candidate.getCandidateLastEntry()).compareTo(known.lastEntry)
                >= 0);
  }

  /** Refuses a leader that may have been replaced, with this one's forgotten help. */
  void checkLeader(long term) throws IOException {
    Floor known = floor;
    if (!isDone() && (known == null || term < known.term)) {
      throw new IOException(
          known == null
              ? "it began with an empty store, and has yet to hear from every other controller"
              : "term %d is over: another controller is in term %d".formatted(term, known.term));
    }
  }
}
