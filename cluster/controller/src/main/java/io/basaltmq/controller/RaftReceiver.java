package io.basaltmq.controller;

import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Routes;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Executor;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/** Hands the other controllers' messages to Ratis, as far as the {@link EmptyLogGuard} allows. */
record RaftReceiver(RaftServer server, EmptyLogGuard refill) {
  @FunctionalInterface
  private interface Handler {
    MessageLite answer(byte[] request) throws IOException;
  }

  void addTo(Routes routes, Executor pool) {
    Map<Integer, Handler> handlers =
        Map.of(
            RequestCode.RAFT_VOTE, body -> vote(RequestVoteRequestProto.parseFrom(body)),
            RequestCode.RAFT_APPEND, body -> append(AppendEntriesRequestProto.parseFrom(body)),
            RequestCode.RAFT_SNAPSHOT, body -> install(InstallSnapshotRequestProto.parseFrom(body)),
            RequestCode.RAFT_START_ELECTION,
                body ->
                    server.startLeaderElection(StartLeaderElectionRequestProto.parseFrom(body)));
    handlers.forEach(
        (code, handler) -> {
          routes.limitBody(2 * RaftTransport.PAYLOAD_BYTES_MAX, code);
          routes.onBlocking(code, pool, (request, peer) -> answer(handler, request));
        });
  }

  private static Command answer(Handler handler, Command request) {
    try {
      return Command.success().withBody(handler.answer(request.body()).toByteArray());
    } catch (IOException e) {
      return Command.of(ResponseCode.CONTROLLER_INVALID_REQUEST, e.toString());
    }
  }

  private MessageLite vote(RequestVoteRequestProto request) throws IOException {
    if (!refill.mayBack(request)) {
      // As a pre-vote it binds nobody, and the reply still says how far this one is.
      RequestVoteReplyProto.Builder refusal =
          server.requestVote(request.toBuilder().setPreVote(true).build()).toBuilder();
      refusal.getServerReplyBuilder().setSuccess(false);
      return refusal.build();
    }
    RequestVoteReplyProto reply = server.requestVote(request);
    // Ratis discounts a voter that says it has no log. This one has checked the others' instead.
    return reply.getLastEntry().getTerm() == 0 ? reply.toBuilder().clearLastEntry().build() : reply;
  }

  private MessageLite append(AppendEntriesRequestProto request) throws IOException {
    refill.checkLeader(request.getLeaderTerm());
    return server.appendEntries(request);
  }

  private MessageLite install(InstallSnapshotRequestProto request) throws IOException {
    refill.checkLeader(request.getLeaderTerm());
    return server.installSnapshot(request);
  }
}
