package io.basaltmq.compat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Server;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Actors at work, until the broker dies or this is closed. */
final class Traffic implements AutoCloseable {

  private final List<Wire> wires = new ArrayList<>();
  private final List<CompletableFuture<Void>> runs = new ArrayList<>();
  private volatile boolean closed;

  void start(Server server, Actor actor, long seed) {
    Wire wire = Wire.connect(server.port());
    wires.add(wire);
    runs.add(
        CompletableFuture.runAsync(
            () -> {
              Runnable step = actor.connect(new BrokerApi(wire), new Random(seed));
              while (!closed) {
                step.run();
              }
            },
            task -> new Thread(task, Names.unique("actor")).start()));
  }

  /** Throws whatever ended an actor. */
  void assertRunning() {
    runs.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
    assertThat(runs).noneMatch(CompletableFuture::isDone);
  }

  /** Throws whatever ended an actor, other than the end of its connection. */
  @Override
  public void close() {
    closed = true;
    wires.forEach(Wire::close);
    for (CompletableFuture<Void> run : runs) {
      try {
        run.join();
      } catch (CompletionException e) {
        if (!(e.getCause() instanceof UncheckedIOException)) {
          // A new one, since assertRunning may have thrown this one already.
          throw new AssertionError("An actor failed", e.getCause());
        }
      }
    }
  }
}
