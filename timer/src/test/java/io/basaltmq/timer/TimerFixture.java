package io.basaltmq.timer;

import io.basaltmq.store.file.engine.EngineKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each test a store with timers, once on each engine. */
@ParameterizedClass
@EnumSource(EngineKind.class)
abstract class TimerFixture {
  static final Duration HOUR = Duration.ofHours(1);

  @Parameter EngineKind engine;
  SteppedTimers store;

  @BeforeEach
  void openStore(@TempDir Path directory) throws IOException {
    store = new SteppedTimers(directory);
    store.engine = engine;
    store.open().stepAll();
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  List<String> delivered() {
    return store.bodies("T", 0);
  }

  /** Moves to a new store whose segments hold thousands of records. */
  void useLargeSegments() throws IOException {
    store.close();
    store.root = store.root.resolveSibling("large");
    store.segmentBytes = 16 << 20;
    store.open();
  }
}
