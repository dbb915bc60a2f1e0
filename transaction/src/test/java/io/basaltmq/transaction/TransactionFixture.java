package io.basaltmq.transaction;

import io.basaltmq.store.file.engine.EngineKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each test a store with transactions, once on each engine. */
@ParameterizedClass
@EnumSource(EngineKind.class)
abstract class TransactionFixture {
  @Parameter EngineKind engine;
  SteppedTransactions store;

  @BeforeEach
  void openStore(@TempDir Path directory) throws IOException {
    store = new SteppedTransactions(directory);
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

  void killAndRebuild() throws IOException {
    store.kill();
    store.deleteIndexes();
    store.open();
  }
}
