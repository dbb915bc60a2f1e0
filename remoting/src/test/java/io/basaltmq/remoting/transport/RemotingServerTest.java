package io.basaltmq.remoting.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.protocol.ResponseCode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class RemotingServerTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final CloseStack opened = new CloseStack();
  private final EventLoops loops = opened.push(new EventLoops("test", 1));
  private final Routes routes = new Routes();

  @AfterEach
  void close() {
    opened.close();
  }

  private InetSocketAddress listen(Duration idleLimit) {
    return opened
        .push(
            new RemotingServer(loops, HeaderCodec.JSON, routes, idleLimit, ListenerSettings.PLAIN))
        .listen("127.0.0.1", 0);
  }

  private RemotingClient client(InetSocketAddress server) {
    return opened.push(
        new RemotingClient(
            loops, HeaderCodec.ROCKETMQ, HostAndPort.fromParts("127.0.0.1", server.getPort())));
  }

  private static byte[] requests(int code, int count, boolean oneWay) {
    var writer = new FrameWriter(HeaderCodec.JSON);
    for (int opaque = 0; opaque < count; opaque++) {
      writer.beginRequest(code, opaque, oneWay);
      writer.end(0);
    }
    return writer.output().toArray();
  }

  @Test
  void answersRefusesAndReportsFailures() throws IOException {
    routes.on(1, (request, connection) -> Command.success().withBody(request.body()));
    routes.limitBody(5 << 20, 1);
    routes.onBlocking(
        2,
        ForkJoinPool.commonPool(),
        (request, connection) -> {
          throw Refusal.invalid("no");
        });
    routes.on(
        3,
        (request, connection) -> {
          throw new IOException("disk");
        });
    RemotingClient client = client(listen(Duration.ZERO));

    byte[] large = new byte[5 << 20];
    new Random(1).nextBytes(large);
    assertThat(client.call(Command.of(1).withBody(large), TIMEOUT).body()).isEqualTo(large);
    assertThat(client.call(Command.of(2), TIMEOUT).code())
        .isEqualTo(ResponseCode.INVALID_PARAMETER);
    assertThat(client.call(Command.of(3), TIMEOUT).remark()).contains("disk");
    assertThat(client.call(Command.of(4), TIMEOUT).code()).isEqualTo(ResponseCode.NOT_SUPPORTED);
  }

  @Test
  void theServerCanCallItsClient() throws IOException {
    routes.onBlocking(
        1,
        ForkJoinPool.commonPool(),
        (request, connection) -> connection.call(Command.of(77), TIMEOUT).join());
    assertThat(client(listen(Duration.ZERO)).call(Command.of(1), TIMEOUT).remark())
        .isEqualTo("request type 77 not supported");
  }

  @Test
  void aPeerThatReadsNothingIsServedOnlyAsFarAsItsBuffersGo() throws IOException {
    var served = new AtomicInteger();
    routes.on(
        1,
        (request, connection) -> {
          served.incrementAndGet();
          return Command.success().withBody(new byte[1 << 20]);
        });
    InetSocketAddress server = listen(Duration.ZERO);
    try (var socket = new Socket(server.getAddress(), server.getPort())) {
      socket.getOutputStream().write(requests(1, 200, false));
      await().during(Duration.ofMillis(300)).until(() -> served.get() > 0 && served.get() < 50);

      socket.getInputStream().skipNBytes(200 << 20);
      assertThat(served).hasValue(200);
    }
  }

  @Test
  void deferredOneWayRequestsKeepTheirOrderAndOutliveTheConnection() throws IOException {
    var ready = new CompletableFuture<Void>();
    var first = new CompletableFuture<Connection>();
    List<Integer> handled = new CopyOnWriteArrayList<>();
    routes.inPlace(
        opened ->
            (frame, connection) -> {
              first.complete(connection);
              if (ready.isDone()) {
                handled.add(frame.opaque());
              } else {
                connection.retryAfter(ready);
              }
            },
        1);
    InetSocketAddress server = listen(Duration.ZERO);
    try (var socket = new Socket(server.getAddress(), server.getPort())) {
      socket.getOutputStream().write(requests(1, 3, true));
    }
    await().until(() -> !first.join().isOpen());
    ready.complete(null);
    await().untilAsserted(() -> assertThat(handled).containsExactly(0, 1, 2));
  }

  @Test
  void aFailedDeferralRefusesOnlyItsOwnRequest() throws IOException {
    routes.inPlace(
        opened ->
            (frame, connection) ->
                connection.retryAfter(CompletableFuture.failedFuture(Refusal.invalid("never"))),
        1);
    RemotingClient client = client(listen(Duration.ZERO));
    assertThat(client.call(Command.of(1), TIMEOUT).remark()).isEqualTo("never");
    assertThat(client.call(Command.of(2), TIMEOUT).code()).isEqualTo(ResponseCode.NOT_SUPPORTED);
  }

  @Test
  void idleAndGarbledConnectionsAreClosed() throws IOException {
    InetSocketAddress strict = listen(Duration.ofMillis(100));
    InetSocketAddress patient = listen(Duration.ZERO);
    try (var idle = new Socket(strict.getAddress(), strict.getPort());
        var garbled = new Socket(patient.getAddress(), patient.getPort())) {
      garbled.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));
      assertThat(garbled.getInputStream().read()).isEqualTo(-1);
      assertThat(idle.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void aTakenPortIsOneClearLine() {
    int port = listen(Duration.ZERO).getPort();
    var second =
        opened.push(
            new RemotingServer(
                loops, HeaderCodec.JSON, routes, Duration.ZERO, ListenerSettings.PLAIN));
    assertThatThrownBy(() -> second.listen("127.0.0.1", port))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("127.0.0.1:" + port)
        .hasMessageContaining("in use");
  }

  @Test
  void aFieldOfAnyNameSurvivesBeingPassedOn() throws IOException {
    routes.on(1, (request, connection) -> Command.success().withHeader(request.fields()));
    Map<String, String> fields = Map.of("a\":\"b\"},\"code\":7,\"x\":{\"y", "1", "名\\\n", "2");
    Command reply = client(listen(Duration.ZERO)).call(Command.of(1).withHeader(fields), TIMEOUT);
    assertThat(reply.code()).isEqualTo(ResponseCode.SUCCESS);
    assertThat(reply.fields()).isEqualTo(fields);
  }

  @Test
  void aLateTaskThatFailsClosesItsConnection() {
    routes.inPlace(
        unused ->
            (request, connection) ->
                connection.whenDone(
                    CompletableFuture.completedFuture("done"),
                    (result, failure) -> {
                      throw new IllegalStateException("expected by the test");
                    }),
        1);
    RemotingClient client = client(listen(Duration.ZERO));
    assertThatThrownBy(() -> client.call(Command.of(1), TIMEOUT)).hasMessageContaining("was lost");
  }

  @Test
  void aPeriodicTaskOutlivesItsFailures() throws InterruptedException {
    var runs = new CountDownLatch(2);
    loops.every(
        Duration.ofMillis(1),
        () -> {
          runs.countDown();
          if (runs.getCount() == 1) {
            throw new IllegalStateException("expected by the test");
          }
        });
    assertThat(runs.await(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
  }
}
