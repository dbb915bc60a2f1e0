package io.basaltmq.broker.remoting.admin;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.basaltmq.broker.core.admin.StoreStatus;
import io.basaltmq.common.config.Setting;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.admin.ConfigRequests;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import java.util.List;
import java.util.concurrent.Executor;

/** Serves the config, the switch of engines, and the stores' status. */
public final class OperationRequests {

  private record TimerEngine(@JsonProperty("E_T") String letter) {}

  private final ConfigRequests config;
  private final MessageStore store;
  private final StoreStatus status;

  public OperationRequests(ConfigRequests config, MessageStore store, StoreStatus status) {
    this.config = config;
    this.store = store;
    this.status = status;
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

  private Command switchTimers(String letter) {
    if (!letter.equals("R") && !letter.equals("F")) {
      throw Refusal.invalid(
          "the engine is \"%s\", and must be R for RocksDB or F for files", letter);
    }
    String value = String.valueOf(letter.equals("R"));
    return config.update(List.of(new Setting("timerRocksDBEnable", value, "switchTimerEngine")));
  }
}
