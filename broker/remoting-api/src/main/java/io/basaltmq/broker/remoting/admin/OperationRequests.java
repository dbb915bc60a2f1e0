package io.basaltmq.broker.remoting.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.basaltmq.broker.core.admin.EngineSetting;
import io.basaltmq.broker.core.admin.StoreStatus;
import io.basaltmq.common.config.ConfigEditor;
import io.basaltmq.common.config.Setting;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.admin.ConfigRequests;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Serves the config, the switch of engines, and the stores' status. */
public final class OperationRequests {

  private record TimerEngine(@JsonProperty("E_T") String letter) {}

  /** Most switches are over by then, and a client waits 3 s. */
  private static final Duration SWITCH_PATIENCE = Duration.ofMillis(1500);

  private final ConfigRequests config;
  private final MessageStore store;
  private final StoreStatus status;
  private final List<EngineSetting> engines;
  private final Runnable awaitRegistered;

  public OperationRequests(
      ConfigEditor editor,
      MessageStore store,
      StoreStatus status,
      List<EngineSetting> engines,
      Runnable awaitRegistered) {
    this.store = store;
    this.status = status;
    this.engines = engines;
    this.awaitRegistered = awaitRegistered;
    this.config = new ConfigRequests(editor, this::awaitEffects);
  }

  public void addTo(Routes routes, Executor admin) {
    config.addTo(routes, admin, RequestCode.GET_BROKER_CONFIG, RequestCode.UPDATE_BROKER_CONFIG);
    routes.onBlocking(
        RequestCode.SWITCH_TIMER_ENGINE,
        admin,
        (request, peer) -> switchTimers(request.header(TimerEngine.class).letter));
    routes.onBlockingAfter(
        RequestCode.BROKER_STATUS,
        store::catchUpViewsBriefly,
        admin,
        (request, peer) -> Command.success().withJsonBody(status.get()));
  }

  private List<String> awaitEffects(Map<String, Setting> updated) {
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

  private Command switchTimers(String letter) {
    if (!letter.equals("R") && !letter.equals("F")) {
      throw Refusal.invalid(
          "the engine is \"%s\", and must be R for RocksDB or F for files", letter);
    }
    String value = String.valueOf(letter.equals("R"));
    return config.update(List.of(new Setting("timerRocksDBEnable", value, "switchTimerEngine")));
  }
}
