package io.basaltmq.broker.remoting.pop;

import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.pop.PopQueue;
import io.basaltmq.broker.remoting.pull.PullHandler;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueEntries;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** Shows what a group would pop next, and how many of its pops wait. Neither changes anything. */
public final class PeekRequests {
  private record Peek(String consumerGroup, String topic, int queueId, int maxMsgNums) {}

  private record OfQueue(String consumerGroup, String topic, int queueId) {}

  private final PopSources sources;

  public PeekRequests(PopSources sources) {
    this.sources = sources;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onBlocking(RequestCode.PEEK, disk, (request, peer) -> peek(request.header(Peek.class)));
    // Off the event loop too, since it waits for the share's lock and counts all of its polls.
    routes.onBlocking(
        RequestCode.POLLING_INFO,
        disk,
        (request, peer) -> {
          OfQueue header = request.header(OfQueue.class);
          PopSubscription subscription =
              sources
                  .pops()
                  .find(readable(header.topic, header.consumerGroup), header.consumerGroup);
          return Command.success()
              .withHeader(
                  Map.of(
                      "pollingNum",
                      subscription == null
                          ? 0
                          : subscription.waiterCount(Math.max(-1, header.queueId))));
        });
  }

  private Command peek(Peek header) {
    Topic topic = readable(header.topic, header.consumerGroup);
    if (header.maxMsgNums < 1) {
      throw Refusal.invalid("cannot peek at %d messages", header.maxMsgNums);
    }

    int room = Math.min(header.maxMsgNums, PopQueue.BATCH_MAX);
    int bytesMax = sources.settings().bytesMax().get();
    long rest = 0;
    var body = new ByteSink(1024);
    var entries = new QueueEntries(room);
    try (LogReader log = sources.shared().log().reader()) {
      for (LiveQueue queue :
          header.queueId < 0
              ? topic.usedReadQueues().toList()
              : List.of(topic.queue(header.queueId))) {
        long from = sources.pops().position(topic, header.consumerGroup, queue);
        rest += Math.max(0, queue.maxOffset() - from);
        // One read ends where the index does, and the queue goes on in memory.
        while (room > 0 && body.size() < bytesMax) {
          queue.read(from, room, entries);
          if (entries.count() == 0) {
            break;
          }
          for (int i = 0;
              i < entries.count() && body.size() < bytesMax;
              i++, from++, room--, rest--) {
            MessageRecord record = log.read(entries.logOffset(i));
            if (record != null) {
              body.put(record.toBytes());
            }
          }
        }
      }
    }
    Command reply =
        body.size() == 0
            ? Command.of(ResponseCode.PULL_NOT_FOUND, "NO_MESSAGE_IN_QUEUE")
            : Command.success().withBody(body.toArray());
    return reply.withHeader(
        Map.of("popTime", 0, "invisibleTime", 0, "reviveQid", 0, "restNum", Math.max(0, rest)));
  }

  private Topic readable(String name, String group) {
    Topic topic = sources.shared().topics().require(name);
    PullHandler.checkPermission(
        sources.shared(), sources.settings(), topic, sources.shared().groups().require(group));
    return topic;
  }
}
