package io.basaltmq.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import io.basaltmq.access.Policy;
import io.basaltmq.access.PolicyForm;
import io.basaltmq.access.User;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.rocksdb.db.Codec;
import io.basaltmq.store.rocksdb.db.Database;
import io.basaltmq.store.rocksdb.db.Family;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the users and policies of RocketMQ 5, which are JSON in two databases. */
public final class StockUsers {
  private static final Family<String, byte[]> ROWS =
      new Family<>("default", Codec.TEXT, Codec.BYTES);

  // An enum is stored by name or by number. Each list is in the order of the numbers, from 0.
  private static final List<String> USER_TYPES = List.of("", "SUPER", "NORMAL");
  private static final List<String> STATUSES = List.of("", "ENABLE", "DISABLE");
  private static final List<String> POLICY_TYPES = List.of("", "CUSTOM", "DEFAULT");
  private static final List<String> DECISIONS = List.of("", "ALLOW", "DENY");
  private static final List<String> PATTERNS = List.of("", "ANY", "LITERAL", "PREFIXED");
  private static final List<String> RESOURCE_TYPES =
      List.of("UNKNOWN", "ANY", "CLUSTER", "NAMESPACE", "TOPIC", "GROUP");
  private static final List<String> ACTIONS =
      List.of("UNKNOWN", "ALL", "ANY", "PUB", "SUB", "CREATE", "UPDATE", "DELETE", "GET", "LIST");

  private StockUsers() {}

  /** Only reads. It fails on a policy that it cannot express, since that may be a denial. */
  public static List<User> read(Path storeRoot, RocksRuntime rocks) throws IOException {
    Map<String, byte[]> policies = rows(storeRoot.resolve("config/acls"), rocks);
    List<User> users = new ArrayList<>();
    for (Map.Entry<String, byte[]> row :
        rows(storeRoot.resolve("config/users"), rocks).entrySet()) {
      String name = row.getKey();
      try {
        byte[] policy = policies.get("User:" + name);
        users.add(
            user(
                name,
                Json.read(row.getValue(), JsonNode.class),
                policy == null ? Policy.NONE : policy(Json.read(policy, JsonNode.class))));
      } catch (Refusal | IllegalArgumentException | IndexOutOfBoundsException mayQuoteTheSecret) {
        throw new IOException(
            "RocketMQ's user %s or its policy is unreadable. Delete it there, and create it again."
                .formatted(name));
      }
    }
    return users;
  }

  private static Map<String, byte[]> rows(Path directory, RocksRuntime rocks) throws IOException {
    Map<String, byte[]> rows = new TreeMap<>();
    if (Database.existsIn(directory)) {
      try (Database database = Database.openToRead(rocks, directory)) {
        database.forEach(ROWS, rows::put);
      }
    }
    return rows;
  }

  private static User user(String name, JsonNode stored, Policy policy) {
    return new User(
        name,
        stored.path("password").asText(""),
        User.Type.valueOf(word(stored.path("userType"), USER_TYPES, "NORMAL")),
        User.Status.valueOf(word(stored.path("userStatus"), STATUSES, "ENABLE")),
        policy);
  }

  private static Policy policy(JsonNode stored) {
    List<PolicyForm.Part> parts = new ArrayList<>();
    for (JsonNode part : stored.path("policies")) {
      parts.add(
          new PolicyForm.Part(
              word(part.path("policyType"), POLICY_TYPES, "CUSTOM"),
              Streams.stream(part.path("entries")).map(StockUsers::entry).toList()));
    }
    return new PolicyForm(null, parts).toPolicy();
  }

  private static PolicyForm.Entry entry(JsonNode stored) {
    JsonNode resource = stored.path("resource");
    String name = resource.path("resourceName").asText("");
    boolean literal = word(resource.path("resourcePattern"), PATTERNS, "LITERAL").equals("LITERAL");
    return new PolicyForm.Entry(
        word(resource.path("resourceType"), RESOURCE_TYPES, "") + ":" + name + (literal ? "" : "*"),
        Streams.stream(stored.path("actions")).map(action -> word(action, ACTIONS, "")).toList(),
        Streams.stream(stored.path("environment").path("sourceIps")).map(JsonNode::asText).toList(),
        word(stored.path("decision"), DECISIONS, ""));
  }

  private static String word(JsonNode value, List<String> byNumber, String absent) {
    return value.isNumber()
        ? byNumber.get(value.intValue())
        : Ascii.toUpperCase(value.asText(absent));
  }
}
