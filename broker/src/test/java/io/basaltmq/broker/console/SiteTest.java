package io.basaltmq.broker.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SiteTest {
  private final Readiness readiness = new Readiness();
  private final List<Runnable> pool = new ArrayList<>();
  private final Site site =
      new Site(new InetSocketAddress(InetAddress.getLoopbackAddress(), 1), readiness, pool::add);

  @Test
  void readyTellsHowFarRecoveryHasCome() {
    readiness.starting("Replaying: 40%");

    assertThat(get("/ready"))
        .isCompletedWithValue("503 {\"status\":\"starting\",\"reason\":\"Replaying: 40%\"}");
  }

  @Test
  void aFailureOutlastsTheEndOfTheStart() {
    readiness.failed(new IllegalStateException(new IOException("sync failed")));
    readiness.serving(Optional::empty);

    assertThat(get("/ready").join()).startsWith("503").contains("\"failed\"", "sync failed");
  }

  @Test
  void aStuckPoolRefusesMoreWorkAndLeavesTheProbesAlone() {
    for (int waiting = 0; waiting < Site.WAITING_MAX; waiting++) {
      assertThat(get("/")).isNotDone();
    }

    assertThat(get("/").join()).startsWith("503").contains("busy");
    assertThat(get("/health")).isCompletedWithValue("200 {\"status\":\"up\"}");
    pool.get(0).run();
    assertThat(get("/")).isNotDone();
  }

  private CompletableFuture<String> get(String path) {
    return site.serve(new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, path))
        .thenApply(reply -> reply.status() + " " + UTF_8.decode(reply.body()));
  }
}
