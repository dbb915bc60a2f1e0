package io.basaltmq.compat.store;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Basalt;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.StoreFiles;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OursOnly("Stock has no repair.")
@Tag("slow")
class RepairIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aRepairSetsTheDamageAsideKeepsEveryOtherOffsetAndListsWhatWasLost() throws IOException {
    Server server = rig.start(Specs.smallSegments());
    BrokerApi broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();
    long timerAt =
        broker.call(Timers.set(queue, "timer", Timers.DELAY_SEC, 3_600)).ok().logOffset();
    broker.sendAll(queue, numbered("m", 70, 50_000));
    broker.commit("readers", queue, 3);
    List<MessageExt> stored = broker.read(queue);
    assertThat(
            Basalt.run(server, Map.of(), "store", "repair", server.storeDirectory().toString())
                .output())
        .contains("is in use");

    var files = StoreFiles.of(server);
    files.overwrite(stored.get(5).getCommitLogOffset() + 1_000, new byte[] {'!'});
    assertThat(broker.call(Requests.pull(queue, 0)).messages()).hasSizeBetween(1, 5);
    assertThat(broker.call(Requests.pull(queue, 5)).remark())
        .contains(files.segmentAt(0) + " is damaged", "basalt store repair");

    server.stop();
    Path missing = files.segmentAt(Specs.SMALL_SEGMENT_BYTES);
    Files.delete(missing);
    files.overwrite(timerAt, new byte[8]);
    Files.delete(files.root().resolve("config/basalt-metadata/CURRENT"));
    ChildProcess refused = server.launch();
    assertThat(refused.awaitExit()).isNotZero();
    assertThat(refused.output())
        .contains("basalt-metadata is missing or incomplete", "basalt store repair");

    List<MessageExt> inMissing =
        stored.stream()
            .filter(message -> files.segmentAt(message.getCommitLogOffset()).equals(missing))
            .toList();
    assertThat(
            Basalt.run(server, Map.of(), "store", "repair", "-c", server.configFile().toString())
                .ok())
        .contains(
            "Lost: offsets 5 to 5 of %s, queue 0".formatted(queue.getTopic()),
            "Lost: offsets %d to %d of %s"
                .formatted(
                    inMissing.get(0).getQueueOffset(),
                    inMissing.get(inMissing.size() - 1).getQueueOffset(),
                    queue.getTopic()),
            "Lost: the pending timer",
            "consumer offsets for 1 pair",
            "basalt-damaged/00000000000000000000-from-byte-" + stored.get(5).getCommitLogOffset());

    List<MessageExt> whole = new ArrayList<>(stored);
    whole.remove(5);
    whole.removeAll(inMissing);
    server.start();
    expect(whole, rig.broker(server), queue);
    assertThat(rig.broker(server).committed("readers", queue)).hasValue(3);
    assertThat(Basalt.run(server, Map.of(), "store", "verify", files.root().toString()).ok())
        .contains("is sound");

    server.kill();
    files.deleteAllButLogAndConfig();
    server.start();
    expect(whole, rig.broker(server), queue);
    assertThat(rig.broker(server).send(queue, "next")).isEqualTo(stored.size());
  }

  private static void expect(List<MessageExt> whole, BrokerApi broker, MessageQueue queue) {
    List<MessageExt> pulled = new ArrayList<>();
    for (long offset = 0, end = broker.maxOffset(queue); offset < end; ) {
      Frame reply = broker.call(Requests.pull(queue, offset)).ok();
      pulled.addAll(reply.messages());
      offset = reply.number("nextBeginOffset");
    }
    assertThat(bodies(pulled)).isEqualTo(bodies(whole));
    assertThat(pulled)
        .map(MessageExt::getQueueOffset)
        .isEqualTo(whole.stream().map(MessageExt::getQueueOffset).toList());
  }
}
