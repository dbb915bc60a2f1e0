package io.basaltmq.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmptyLogGuardTest {
  private static final TermIndex OLD = TermIndex.valueOf(3, 20);
  private static final TermIndex NEW = TermIndex.valueOf(4, 25);

  @TempDir Path home;
  private final Map<String, TermIndex> reachable = new HashMap<>(Map.of("n1", OLD));

  @Test
  void itBacksNobodyUntilAllHaveAnswered() throws IOException {
    EmptyLogGuard refill = start(false);

    assertThat(refill.mayBack(candidate(9, NEW))).isFalse();
    assertThatThrownBy(() -> refill.checkLeader(3)).hasMessageContaining("has yet to hear");
  }

  @Test
  void itThenKeepsThePromisesThatItMayHaveMade() throws IOException {
    reachable.put("n2", NEW);
    EmptyLogGuard refill = start(false);

    assertThat(refill.mayBack(candidate(5, OLD))).as("a shorter log").isFalse();
    assertThat(refill.mayBack(candidate(4, NEW))).as("a second vote in a term").isFalse();
    assertThat(refill.mayBack(candidate(5, NEW))).isTrue();
    assertThatThrownBy(() -> refill.checkLeader(3)).hasMessageContaining("term 3 is over");
    assertThatCode(() -> refill.checkLeader(4)).doesNotThrowAnyException();
  }

  @Test
  void aRestartWithHalfALogChangesNothing() throws IOException {
    reachable.put("n2", NEW);
    start(false).step(this::ask, OLD);

    EmptyLogGuard restarted = start(true);
    assertThat(restarted.mayBack(candidate(5, OLD))).isFalse();

    restarted.step(this::ask, NEW);
    reachable.clear();
    assertThat(start(true).isDone()).isTrue();
  }

  private EmptyLogGuard start(boolean hasLog) throws IOException {
    var refill = new EmptyLogGuard(home.resolve("marker"), List.of("n1", "n2"));
    refill.begin(hasLog);
    refill.step(this::ask, null);
    return refill;
  }

  private RequestVoteReplyProto ask(String id) throws IOException {
    TermIndex last = reachable.get(id);
    if (last == null) {
      throw new IOException("no answer");
    }
    return RequestVoteReplyProto.newBuilder()
        .setTerm(last.getTerm())
        .setLastEntry(last.toProto())
        .build();
  }

  private static RequestVoteRequestProto candidate(long term, TermIndex last) {
    return RequestVoteRequestProto.newBuilder()
        .setCandidateTerm(term)
        .setCandidateLastEntry(last.toProto())
        .build();
  }
}
