package io.basaltmq.store.file;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.store.file.engine.EngineKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an open store. Another queue engine runs the same tests, as its contract. */
public abstract class StoreFixture {
  protected SteppedFileStore store;

  protected EngineKind engine() {
    return EngineKind.FILE;
  }

  protected SteppedFileStore newStore(Path directory) {
    return new SteppedFileStore(directory);
  }

  @BeforeEach
  protected void openStore(@TempDir Path directory) throws IOException {
    store = newStore(directory);
    store.open();
  }

  @AfterEach
  protected void closeStore() {
    store.close();
  }

  @CanIgnoreReturnValue
  protected List<String> fill(String topic, int count) throws IOException {
    return store.fill(topic, count);
  }
}
