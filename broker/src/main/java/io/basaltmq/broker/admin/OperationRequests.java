package io.basaltmq.broker.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.basaltmq.broker.config.PendingKeys;
import io.basaltmq.common.config.ConfigEditor;
import io.basaltmq.common.config.Setting;
import io.basaltmq.common.lifecycle.Service;
import io.basaltmq.remoting.admin.BrokerStatus;
import io.basaltmq.remoting.admin.ConfigRequests;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Refusal;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.engine.EngineKind;
import io.basaltmq.store.file.engine.EngineStatus;
import io.basaltmq.store.file.pending.PendingView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Serves the config, the switch of engines, and the stores' status. */
public final class OperationRequests {
  /** A store of pending messages, with its owner's lifecycle. */
  public record PendingStore(
      String name, PendingView<?, ?, ?> view, Service owner, EngineSetting setting) {}

  private record TimerEngine(@JsonProperty("E_T") String letter) {}

  /** Most switches are over by then, and a client waits 3 s. */
  private static final Duration SWITCH_PATIENCE = Duration.ofMillis(1500);

  private final ConfigRequests config;
  private final MessageStore store;
  private final Supplier<BrokerStatus.Store> queues;
  private final List<PendingStore> pendingStores;
  private final Runnable awaitRegistered;

  public OperationRequests(
      ConfigEditor editor,
      MessageStore store,
      Supplier<BrokerStatus.Store> queues,
      List<PendingStore> pendingStores,
      Runnable awaitRegistered) {
    this.store = store;
    this.queues = queues;
    this.pendingStores = pendingStores;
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
        RequestCode.BROKER_STATUS, this::viewsAreCurrent, admin, (request, peer) -> status());
  }

  private List<String> awaitEffects(Map<String, Setting> updated) {
    List<EngineSetting> asked =
        pendingStores.stream()
            .map(PendingStore::setting)
            .filter(each -> updated.containsKey(each.keyName()))
            .toList();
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
    return config.update(
        List.of(new Setting(PendingKeys.TIMERS_IN_ROCKSDB.name(), value, "switchTimerEngine")));
  }

  /** A status is most wanted when the applier is stuck, so it does not wait for long. */
  private CompletionStage<?> viewsAreCurrent() {
    return store.catchUpViews().copy().completeOnTimeout(null, 1, SECONDS);
  }

  private Command status() {
    List<BrokerStatus.Store> stores =
        Stream.concat(
                Stream.of(queues.get()), pendingStores.stream().map(OperationRequests::statusOf))
            .toList();
    return Command.success()
        .withJsonBody(new BrokerStatus(store.log().start(), store.log().end(), stores));
  }

  private static BrokerStatus.Store statusOf(PendingStore pending) {
    EngineStatus engine = pending.view.engine().status();
    EngineKind next = engine.switchingTo();
    return new BrokerStatus.Store(
        pending.name,
        engine.inCharge().label(),
        pending.owner.state().name(),
        pending.view.checkpoint(),
        pending.view.counts().byTopic().values().stream().mapToLong(Long::longValue).sum(),
        next == null ? null : next.label(),
        next == null ? null : engine.switchPercent(),
        engine.lastFailure());
  }
}
