package io.basaltmq.broker.core.pull;

import io.basaltmq.broker.core.CoreFixture;
import io.basaltmq.broker.core.FakeConsumerSession;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.topic.Permission;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What pulls and pops stand on: a topic of one queue, a session, and a pool that a test runs. */
public final class Reading implements AutoCloseable {
  public static final String TOPIC = "Topic";
  public static final String GROUP = "group";

  public final CoreFixture core;
  public final Topic topic;
  public final ReadAccess access;
  public final QueueReader reader;
  public final FakeConsumerSession session = new FakeConsumerSession();
  public final Queue<Runnable> pool = new ConcurrentLinkedQueue<>();

  public Reading(Path directory) throws IOException {
    core = new CoreFixture(directory).open();
    topic = core.topic(TOPIC, 1);
    core.group(GROUP);
    var settings =
        new PullSettings(
            () -> 32,
            () -> 256 << 10,
            asked -> asked,
            () -> Permission.READ_WRITE,
            () -> true,
            () -> false,
            () -> true,
            (group, behind) -> 0);
    access = new ReadAccess(core.topics, core.groups, core.creation, settings);
    reader = new QueueReader(core.messages.log(), pool::add, core.ticker, 16 << 20);
  }

  /** The bodies of the records that follow each other in the buffer. */
  public static List<String> bodies(ByteBuffer records) {
    List<String> bodies = new ArrayList<>();
    var record = new MessageRecord();
    for (int at = 0; at < records.limit(); at += record.size()) {
      bodies.add(new String(record.at(records, at).body(), StandardCharsets.UTF_8));
    }
    return bodies;
  }

  /** Runs the pool and the session until neither has anything to do. */
  public void run() {
    session.runTasks();
    while (!pool.isEmpty()) {
      pool.remove().run();
      session.runTasks();
    }
  }

  @Override
  public void close() {
    core.close();
  }
}
