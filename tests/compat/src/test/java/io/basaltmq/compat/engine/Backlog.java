package io.basaltmq.compat.engine;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageQueue;

/** Far timers and open transactions, as many of each, which every switch must copy. */
final class Backlog {
  private static final int FAR_SECONDS = 3_600;
  private static final int IN_FLIGHT = 250;

  private final MessageQueue queue;
  private final List<String> handles;
  private final List<Half> halves;

  Backlog(BrokerApi broker, int size) {
    queue = broker.createQueue();
    handles =
        callAll(broker, size, i -> Timers.set(queue, "timer", Timers.DELAY_SEC, FAR_SECONDS + i))
            .stream()
            .map(reply -> reply.field("recallHandle"))
            .toList();
    String group = Names.unique("absent");
    Map<String, String> unchecked = Map.of(Half.IMMUNITY, String.valueOf(FAR_SECONDS));
    List<Frame> replies =
        callAll(broker, size, i -> Half.request(group, queue, group + i, "half", unchecked));
    halves =
        IntStream.range(0, size)
            .mapToObj(
                i ->
                    new Half(
                        group,
                        queue.getTopic(),
                        group + i,
                        replies.get(i).number("queueOffset"),
                        replies.get(i).logOffset()))
            .toList();
  }

  /** Shows that each is still pending, by recalling or committing it, and that nothing else is. */
  void assertIsAllThatIsPending(BrokerApi broker) {
    assertThat(Store.TIMERS.pending(broker)).as("timers").isEqualTo(handles.size());
    assertThat(Store.TRANSACTIONS.pending(broker)).as("transactions").isEqualTo(halves.size());
    assertThat(broker.maxOffset(queue)).as("delivered of the backlog").isZero();

    callAll(broker, handles.size(), i -> Timers.recall(queue, handles.get(i)));
    callAll(broker, halves.size(), i -> halves.get(i).commit());

    for (Store store : Store.SWITCHABLE) {
      eventually(() -> assertThat(store.pending(broker)).as("%s left", store).isZero());
    }
    assertThat(broker.maxOffset(queue)).as("committed").isEqualTo(halves.size());
  }

  private static List<Frame> callAll(BrokerApi broker, int count, IntFunction<Request> request) {
    List<Frame> replies = new ArrayList<>();
    for (int from = 0; from < count; from += IN_FLIGHT) {
      int[] opaques =
          IntStream.range(from, Math.min(count, from + IN_FLIGHT))
              .map(i -> broker.wire().send(request.apply(i)))
              .toArray();
      for (int opaque : opaques) {
        replies.add(broker.wire().replyTo(opaque).ok());
      }
    }
    return replies;
  }
}
