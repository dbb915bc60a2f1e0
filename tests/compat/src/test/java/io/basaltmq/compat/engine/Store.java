package io.basaltmq.compat.engine;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Request;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A view of the log that has two engines, as the broker's status and its files show it. */
enum Store {
  QUEUES("queues", "storeType"),
  TIMERS("timers", "timerRocksDBEnable"),
  TRANSACTIONS("transactions", "transRocksDBEnable");

  /** Those whose engine changes while the broker runs. */
  static final List<Store> SWITCHABLE = List.of(TIMERS, TRANSACTIONS);

  static final String ROCKSDB = "rocksdb";
  static final String FILE = "file";

  private static final int BROKER_STATUS = 20021;

  final String key;
  private final String label;

  Store(String label, String key) {
    this.label = label;
    this.key = key;
  }

  static String other(String engine) {
    return engine.equals(FILE) ? ROCKSDB : FILE;
  }

  JSONObject status(BrokerApi broker) {
    return broker.call(Request.of(BROKER_STATUS)).ok().json().getJSONArray("stores").stream()
        .map(JSONObject.class::cast)
        .filter(store -> store.getString("name").equals(label))
        .findFirst()
        .orElseThrow();
  }

  long pending(BrokerApi broker) {
    return status(broker).getLong("pending");
  }

  /** Waits until the engine is in charge, and the other's space is given back. */
  void awaitEngine(Server server, BrokerApi broker, String engine) {
    eventually(
        () -> {
          assertThat(status(broker))
              .containsEntry("engine", engine)
              .doesNotContainKeys("switchingTo", "lastFailure");
          assertThat(directory(server).resolve(other(engine))).doesNotExist();
        });
  }

  /** Whether the files show a copy into the engine that has begun and has not taken over. */
  boolean isHalfCopied(Server server, String engine) {
    try {
      return Files.isDirectory(directory(server).resolve(engine))
          && Files.readString(directory(server).resolve("engine")).strip().equals(other(engine));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path directory(Server server) {
    return server.storeDirectory().resolve("basalt-index").resolve(label);
  }
}
