package io.basaltmq.transaction;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a store with transactions. */
abstract class TransactionFixture {
  SteppedTransactions store;

  @BeforeEach
  void openStore(@TempDir Path directory) throws IOException {
    store = new SteppedTransactions(directory);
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
