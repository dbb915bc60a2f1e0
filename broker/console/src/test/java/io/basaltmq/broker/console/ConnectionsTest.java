package io.basaltmq.broker.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConnectionsTest {
  private final Connections connections = new Connections();

  @Test
  void theOldestMakesRoomForANewOne() {
    List<EmbeddedChannel> all = open(Connections.COUNT_MAX + 1);

    assertThat(all).filteredOn(channel -> !channel.isOpen()).containsExactly(all.get(0));
  }

  @Test
  void theOldestUnreadReplyMakesRoomForANewOne() {
    List<EmbeddedChannel> all = open(4);

    all.subList(1, 4).forEach(each -> connections.willSend(each, Connections.REPLY_BYTES_MAX / 2));

    assertThat(all).filteredOn(channel -> !channel.isOpen()).containsExactly(all.get(1));
  }

  @Test
  void noneLastsForEver() {
    EmbeddedChannel channel = open(1).get(0);

    channel.advanceTimeBy(Connections.LIFETIME.toSeconds(), TimeUnit.SECONDS);
    channel.runPendingTasks();

    assertThat(channel.isOpen()).isFalse();
  }

  private List<EmbeddedChannel> open(int count) {
    List<EmbeddedChannel> all = Stream.generate(EmbeddedChannel::new).limit(count).toList();
    all.forEach(connections::add);
    return all;
  }
}
