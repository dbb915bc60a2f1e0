package io.basaltmq.broker.server;

import io.basaltmq.broker.core.admin.ConfigEffects;
import io.basaltmq.broker.core.admin.EngineSetting;
import io.basaltmq.broker.remoting.admin.OperationRequests;
import io.basaltmq.broker.remoting.registration.Registrar;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.PendingKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.config.ConfigEditor;
import io.basaltmq.remoting.admin.ConfigRequests;
import io.basaltmq.remoting.transport.Routes;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Wires the config to the parts that must hear of a change, and to the requests that make one. */
final class Operation {
  private Operation() {}

  static void wire(
      Config config,
      Core core,
      Registrar registrar,
      Routes routes,
      Executor admin,
      Executor background)
      throws IOException {
    ConfigEditor editor = ConfigEditor.open(config);
    Storage storage = core.storage();
    var timers =
        new EngineSetting(
            PendingKeys.TIMERS_IN_ROCKSDB, storage.timers().engine(), config, editor, background);
    var transactions =
        new EngineSetting(
            PendingKeys.TRANSACTIONS_IN_ROCKSDB,
            storage.transactions().engine(),
            config,
            editor,
            background);
    var permission = new AtomicInteger(config.get(BrokerKeys.PERMISSION));
    Runnable follow =
        () -> {
          timers.follow();
          transactions.follow();
          core.store().wake();
          core.offsetSaver().raise();
          core.topics().setBuiltIns(ConfiguredTopics.of(config));
          if (permission.getAndSet(config.get(BrokerKeys.PERMISSION)) != permission.get()) {
            core.topics().all().forEach(topic -> registrar.topicChanged(topic.name()));
          }
        };
    editor.onChange(follow);
    follow.run();

    var effects = new ConfigEffects(List.of(timers, transactions), registrar::awaitRegistered);
    new OperationRequests(new ConfigRequests(editor, effects::await), core.store(), core.status())
        .addTo(routes, admin);
  }
}
