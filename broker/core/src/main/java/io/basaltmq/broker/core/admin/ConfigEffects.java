package io.basaltmq.broker.core.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.basaltmq.common.config.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Waits for a change of the config to take effect, so that the operator is told how it went. */
public final class ConfigEffects {
  /** Most switches are over by then, and a client waits 3 s. */
  private static final Duration SWITCH_PATIENCE = Duration.ofMillis(1500);

  private final List<EngineSetting> engines;
  private final Runnable awaitRegistered;

  public ConfigEffects(List<EngineSetting> engines, Runnable awaitRegistered) {
    this.engines = engines;
    this.awaitRegistered = awaitRegistered;
  }

  /** Gives a note for each switch of engines that goes on, and refuses if one has failed. */
  public List<String> await(Map<String, Setting> updated) {
    List<EngineSetting> asked =
        engines.stream().filter(each -> updated.containsKey(each.keyName())).toList();
    CompletableFuture.allOf(
            asked.stream().map(EngineSetting::settled).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, SWITCH_PATIENCE.toMillis(), MILLISECONDS)
        .join();
    awaitRegistered.run();
    return asked.stream()
        .flatMap(
            each ->
                each
                    .noteOn(
                        Boolean.parseBoolean(requireNonNull(updated.get(each.keyName())).value()))
                    .stream())
        .toList();
  }
}
