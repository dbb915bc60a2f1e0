package io.basaltmq.broker.remoting.admin;

import com.google.common.base.Throwables;
import io.basaltmq.access.remoting.Signature;
import io.basaltmq.broker.core.admin.ClientAdmin;
import io.basaltmq.broker.core.client.Client;
import io.basaltmq.broker.remoting.client.RemotingSession;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Routes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes an operator's question on to a consumer, and the answer back. No thread waits for it. */
public final class ConsumerCalls {
  private record OfClient(String consumerGroup, String clientId) {}

  private record Direct(String consumerGroup, String clientId, String msgId) {}

  private record OfOffsets(String topic, String group, @Nullable String clientAddr) {}

  private record ClientOffsets(Map<MessageQueue, Long> messageQueueTable) {}

  private record GroupOffsets(Map<String, Map<MessageQueue, Long>> consumerTable) {}

  private static final Logger log = LoggerFactory.getLogger(ConsumerCalls.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** Below an operator's own timeout, so that one silent member does not hide the others. */
  private static final Duration REPORT_TIMEOUT = Duration.ofSeconds(3);

  private final ClientAdmin clients;
  private final String brokerName;

  public ConsumerCalls(ClientAdmin clients, String brokerName) {
    this.clients = clients;
    this.brokerName = brokerName;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onDeferred(
        RequestCode.CONSUMER_RUNNING_INFO,
        disk,
        (request, peer) -> {
          OfClient header = request.header(OfClient.class);
          return relay(
              header.consumerGroup,
              clients.member(header.consumerGroup, header.clientId),
              Command.of(request.code()).withHeader(Signature.strip(request.fields())));
        });
    routes.onDeferred(
        RequestCode.CONSUME_DIRECTLY, disk, (request, peer) -> consumeDirectly(request));
    routes.onDeferred(
        RequestCode.CLIENT_OFFSETS,
        disk,
        (request, peer) -> offsets(request.header(OfOffsets.class), disk));
  }

  private CompletableFuture<Command> consumeDirectly(Command request) {
    Direct header = request.header(Direct.class);
    ClientAdmin.Replay replay = clients.replay(header.consumerGroup, header.clientId, header.msgId);
    Map<String, String> fields = new HashMap<>(Signature.strip(request.fields()));
    fields.put("brokerName", brokerName);
    return relay(
        header.consumerGroup,
        replay.consumer(),
        Command.of(request.code()).withHeader(fields).withBody(replay.record().array()));
  }

  private CompletableFuture<Command> relay(String group, Client client, Command question) {
    return RemotingSession.connectionOf(client.session())
        .call(question, TIMEOUT)
        .handle(
            (answer, failure) ->
                failure == null
                    ? Command.of(answer.code(), answer.remark()).withBody(answer.body())
                    : Command.of(
                        Throwables.getRootCause(failure) instanceof TimeoutException
                            ? ResponseCode.CONSUME_TIMEOUT
                            : ResponseCode.SYSTEM_ERROR,
                        "the consumer <%s> <%s> did not answer".formatted(group, client.id())));
  }

  private CompletableFuture<Command> offsets(OfOffsets header, Executor parsing) {
    List<Client> asked = clients.members(header.group, header.clientAddr);
    Command question =
        Command.of(RequestCode.REPORT_CLIENT_OFFSETS)
            .withHeader(new OfOffsets(header.topic, header.group, null));
    Map<String, Map<MessageQueue, Long>> byClient = new ConcurrentHashMap<>();
    return CompletableFuture.allOf(
            asked.stream()
                .map(
                    client ->
                        RemotingSession.connectionOf(client.session())
                            .call(question, REPORT_TIMEOUT)
                            .thenAcceptAsync(
                                answer ->
                                    byClient.put(
                                        client.id(),
                                        answer.jsonBody(ClientOffsets.class).messageQueueTable),
                                parsing)
                            .exceptionally(
                                failure -> {
                                  log.warn(
                                      "The consumer at {} did not report its offsets: {}",
                                      client.address(),
                                      failure.toString());
                                  return null;
                                }))
                .toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> Command.success().withJsonBody(new GroupOffsets(byClient)));
  }
}
