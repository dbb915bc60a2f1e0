package io.basaltmq.remoting.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import com.google.common.primitives.Bytes;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.tls.ClientTls;
import io.netty.buffer.Unpooled;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A server whose budgets one large frame or reply spends. */
@Timeout(30)
class MemoryTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final int BUDGET = 1 << 20;
  private static final int LARGE = 12 << 20;
  static final int PING = 1;
  private static final int UPLOAD = 2;
  static final int DOWNLOAD = 3;
  private static final int RESERVED_DOWNLOAD = 4;

  private final CloseStack opened = new CloseStack();
  private final EventLoops loops = opened.push(new EventLoops("test", 2));
  final Budgets budgets = Budgets.of(BUDGET);
  final CompletableFuture<Connection> firstPeer = new CompletableFuture<>();
  private int port;

  @BeforeEach
  void listen() {
    var routes = new Routes();
    Command large = Command.success().withBody(new byte[LARGE]);
    Routes.Handler ping =
        (request, peer) -> {
          firstPeer.complete(peer);
          return Command.success();
        };
    routes.on(PING, ping);
    routes.onBlocking(UPLOAD, ForkJoinPool.commonPool(), ping);
    routes.limitBody(LARGE, UPLOAD);
    routes.on(DOWNLOAD, (request, peer) -> large);
    routes.onBlocking(RESERVED_DOWNLOAD, ForkJoinPool.commonPool(), (request, peer) -> large);
    routes.reserveReply(LARGE, RESERVED_DOWNLOAD);
    port =
        opened
            .push(
                new RemotingServer(
                    loops, HeaderCodec.JSON, routes, Duration.ZERO, listening(), budgets))
            .listen("127.0.0.1", 0)
            .getPort();
  }

  ListenerSettings listening() {
    return ListenerSettings.PLAIN;
  }

  ClientTls clientTls() {
    return ClientTls.OFF;
  }

  Socket wrap(Socket connected) throws IOException {
    return connected;
  }

  @AfterEach
  void everyByteComesBack() {
    try (opened) {
      await().until(() -> budgets.requests().used() == 0 && budgets.replies().used() == 0);
    }
  }

  @Test
  void aBodyOverItsRoutesLimitIsRefused() throws IOException {
    Command reply = call(Command.of(PING).withBody(new byte[70_000]));
    assertThat(reply.code()).isEqualTo(ResponseCode.INVALID_PARAMETER);
    assertThat(reply.remark()).isEqualTo("the body has 70000 bytes, and request 1 may have 65536");
  }

  @Test
  void anUnfinishedFrameDelaysNoSmallOneAndGivesWayToALargeOne() throws IOException {
    try (Socket stalled = knownPeer()) {
      stalled.getOutputStream().write(Arrays.copyOf(frame(UPLOAD, LARGE), 1000));
      await().until(budgets.requests()::isSpent);

      assertThat(call(Command.of(PING).withBody(new byte[60_000])).code()).isZero();
      assertThat(firstPeer.join().isOpen()).isTrue();

      assertThat(call(Command.of(UPLOAD).withBody(new byte[LARGE])).code()).isZero();
      assertThat(firstPeer.join().isOpen()).isFalse();
    }
  }

  @Test
  void aStalledPeerIsLeftAloneWhileThereIsMemory() throws IOException {
    try (Socket slow = knownPeer()) {
      byte[] frame = frame(UPLOAD, 100_000);
      slow.getOutputStream().write(frame, 0, 1000);
      await().during(Duration.ofSeconds(2)).until(firstPeer.join()::isOpen);
      slow.getOutputStream().write(frame, 1000, frame.length - 1000);
      assertThat(read(slow).code()).isZero();
    }
  }

  @Test
  void largeFramesAndRepliesFarOverTheBudgetTakeTurns() throws IOException {
    List<CompletableFuture<Command>> replies = new ArrayList<>();
    Command upload = Command.of(UPLOAD).withBody(new byte[2 * BUDGET]);
    for (int i = 0; i < 10; i++) {
      Connection connection = client().connection(TIMEOUT);
      replies.add(connection.call(upload, TIMEOUT));
      replies.add(connection.call(Command.of(RESERVED_DOWNLOAD), TIMEOUT));
    }
    assertThat(replies).map(reply -> reply.join().code()).containsOnly(ResponseCode.SUCCESS);
  }

  @Test
  void unreadRepliesDelayNoSmallOneAndGiveWayToALargeOne() throws IOException {
    try (Socket stalled = knownPeer()) {
      stalled.getOutputStream().write(frame(DOWNLOAD, 0));
      await().until(budgets.replies()::isSpent);

      assertThat(call(Command.of(PING)).code()).isZero();
      assertThat(call(Command.of(DOWNLOAD)).code()).isEqualTo(ResponseCode.SYSTEM_BUSY);
      assertThat(firstPeer.join().isOpen()).isTrue();

      assertThat(call(Command.of(RESERVED_DOWNLOAD)).body()).hasSize(LARGE);
      assertThat(firstPeer.join().isOpen()).isFalse();
    }
  }

  @Test
  void noticesToAPeerThatIsBehindAreOwedOnceEach() throws IOException {
    try (Socket behind = knownPeer()) {
      behind.getOutputStream().write(frame(DOWNLOAD, 0));
      await().pollInterval(Duration.ofMillis(10)).until(budgets.replies()::isSpent);
      for (String group : List.of("a", "b", "a", "a")) {
        firstPeer.join().tell(Command.of(40).withHeader(Map.of("group", group)));
      }
      CompletableFuture.runAsync(() -> {}, firstPeer.join()).join();
      behind.getOutputStream().write(frame(PING, 0));

      assertThat(read(behind).body()).hasSize(LARGE);
      assertThat(read(behind).fields()).containsEntry("group", "a");
      assertThat(read(behind).fields()).containsEntry("group", "b");
      assertThat(read(behind).code()).isEqualTo(ResponseCode.SUCCESS);
    }
  }

  @Test
  void aSmallerWaiterGoesFirst() {
    var budget = new Budget(1);
    List<String> granted = new ArrayList<>();
    budget.add(1);
    budget.take(LARGE, () -> granted.add("large"));
    budget.take(BUDGET, () -> granted.add("smaller"));
    budget.add(-1);
    assertThat(granted).containsExactly("smaller");
    budget.add(-BUDGET);
    assertThat(granted).containsExactly("smaller", "large");
  }

  /** The other end of {@link #firstPeer}. */
  Socket knownPeer() throws IOException {
    var plain = new Socket();
    plain.setReceiveBufferSize(64 << 10);
    plain.setSoTimeout(20_000);
    plain.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    Socket socket = wrap(plain);
    socket.getOutputStream().write(frame(PING, 0));
    assertThat(read(socket).code()).isZero();
    return socket;
  }

  private RemotingClient client() {
    return opened.push(
        new RemotingClient(
            loops, HeaderCodec.JSON, HostAndPort.fromParts("127.0.0.1", port), clientTls()));
  }

  private Command call(Command request) throws IOException {
    return client().call(request, TIMEOUT);
  }

  static byte[] frame(int code, int bodyBytes) {
    var writer = new FrameWriter(HeaderCodec.JSON);
    writer.beginRequest(code, 0, false);
    writer.end(bodyBytes);
    return Bytes.concat(writer.output().toArray(), new byte[bodyBytes]);
  }

  private static Command read(Socket socket) throws IOException {
    var in = new DataInputStream(socket.getInputStream());
    int length = in.readInt();
    var frame = new Frame();
    assertThat(frame.read(Unpooled.buffer().writeInt(length).writeBytes(in.readNBytes(length))))
        .isTrue();
    return frame.toCommand();
  }
}
