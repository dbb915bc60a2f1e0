package io.basaltmq.store.rocksdb;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.store.file.engine.EngineKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each test an open store, once on each queue engine: these tests are their contract. */
@ParameterizedClass
@EnumSource(EngineKind.class)
abstract class StoreFixture {
  @Parameter EngineKind engine;
  SteppedStore store;

  @BeforeEach
  void openStore(@TempDir Path directory) throws IOException {
    store = new SteppedStore(directory);
    store.engine = engine;
    store.open();
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  /** Sends numbered bodies of about 200 bytes to queue 0, and returns them. */
  @CanIgnoreReturnValue
  List<String> fill(String topic, int count) throws IOException {
    List<String> bodies = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      bodies.add(Strings.padEnd(topic + i, 200, '.'));
      store.send(topic, 0, bodies.get(i));
    }
    return bodies;
  }
}
