package io.basaltmq.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.function.IntFunction;

/** Asks BasaltMQ about its stores, by its own request codes. */
final class BrokerQuestions {
  private static final int LIST_TIMERS = 20001;
  private static final int LIST_TRANSACTIONS = 20011;
  private static final int STORE_STATUS = 20021;
  private static final ObjectMapper JSON = new ObjectMapper();

  private BrokerQuestions() {}

  static long pendingTimers(Stage stage) {
    return countIn(stage, LIST_TIMERS, "pendingByTopic");
  }

  static long openTransactions(Stage stage) {
    return countIn(stage, LIST_TRANSACTIONS, "openByTopic");
  }

  /** Whether this engine is in charge of timers, with no switch under way. */
  static boolean timersHaveSwitchedTo(String engine, Stage stage) {
    return hasSwitched(ask(stage, opaque -> Requests.bare(opaque, STORE_STATUS)), engine);
  }

  static boolean hasSwitched(JsonNode status, String engine) {
    for (JsonNode store : status.path("stores")) {
      if (store.path("name").asText().equals("timers")) {
        if (store.hasNonNull("switchingTo")) {
          return false;
        }
        boolean inCharge = store.path("engine").asText().equals(engine);
        if (!inCharge && store.hasNonNull("lastFailure")) {
          throw new BenchFailure("The switch to %s failed: %s", engine, store);
        }
        return inCharge;
      }
    }
    throw new BenchFailure("Expected the timer store in %s", status);
  }

  private static long countIn(Stage stage, int code, String countsByTopic) {
    JsonNode listing = ask(stage, opaque -> Requests.listOne(opaque, code));
    if (!listing.has(countsByTopic)) {
      throw new BenchFailure("Expected %s in %s", countsByTopic, listing);
    }
    return listing.path(countsByTopic).path(Requests.TOPIC).asLong();
  }

  private static JsonNode ask(Stage stage, IntFunction<String> header) {
    return parse(stage.lanes().ask(header, ""));
  }

  static JsonNode parse(String body) {
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException e) {
      throw new BenchFailure("Expected JSON, but the broker sent: %s", body);
    }
  }
}
