package io.basaltmq.store.rocksdb;

import io.basaltmq.store.file.engine.EngineKind;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each test an open store with all its views, once on each queue engine. */
@ParameterizedClass
@EnumSource(EngineKind.class)
abstract class EachEngine {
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
}
