package io.basaltmq.store.file.engine;

import java.util.concurrent.CompletableFuture;

/** The operator's side of an {@link EngineSwitch}. For any thread. */
public interface EngineChoice {
  /**
   * Asks for an engine, after which the applier must be woken. The last request wins.
   *
   * @return completes when that engine is in charge or another has been asked for, and fails with
   *     the cause if the switch is given up
   */
  CompletableFuture<?> choose(EngineKind kind);

  EngineStatus status();
}
