package io.basaltmq.broker.remoting.pop;

import com.google.common.primitives.Bytes;
import io.basaltmq.broker.core.pop.Popper;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.Map;
import java.util.concurrent.Executor;

/** Shows what a group would pop next, and how many of its pops wait. Neither changes anything. */
public final class PeekRequests {
  private record Peek(String consumerGroup, String topic, int queueId, int maxMsgNums) {}

  private record OfQueue(String consumerGroup, String topic, int queueId) {}

  private final Popper popper;

  public PeekRequests(Popper popper) {
    this.popper = popper;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onBlocking(RequestCode.PEEK, disk, (request, peer) -> peek(request.header(Peek.class)));
    routes.on(RequestCode.POLLING_INFO, (request, peer) -> waiting(request.header(OfQueue.class)));
  }

  private Command waiting(OfQueue header) {
    int count = popper.waiting(header.consumerGroup, header.topic, header.queueId);
    return Command.success().withHeader(Map.of("pollingNum", count));
  }

  private Command peek(Peek header) {
    Popper.Peek found =
        popper.peek(header.consumerGroup, header.topic, header.queueId, header.maxMsgNums);
    Command reply =
        found.records().isEmpty()
            ? Command.of(ResponseCode.PULL_NOT_FOUND, "NO_MESSAGE_IN_QUEUE")
            : Command.success().withBody(Bytes.concat(found.records().toArray(byte[][]::new)));
    return reply.withHeader(
        Map.of("popTime", 0, "invisibleTime", 0, "reviveQid", 0, "restNum", found.rest()));
  }
}
