package io.basaltmq.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.basaltmq.access.Action;
import io.basaltmq.access.Policy;
import io.basaltmq.access.Resource;
import io.basaltmq.access.Rule;
import io.basaltmq.access.User;
import io.basaltmq.common.refusal.Refusal;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** The accounts in RocketMQ 4's {@code plain_acl.yml} and {@code acl/*.yml}, as users. */
public final class PlainAccounts {
  private static final int DEPTH_MAX = 8;

  private final Map<String, User> users = new LinkedHashMap<>();
  private final List<String> omissions = new ArrayList<>();

  private PlainAccounts() {}

  /**
   * Reads the files of the first directory that has any. Of two accounts of one name the first
   * counts.
   */
  public static PlainAccounts read(List<Path> directories) throws IOException {
    var accounts = new PlainAccounts();
    for (Path directory : directories) {
      List<Path> files = filesIn(directory);
      for (Path file : files) {
        accounts.add(file);
      }
      if (!files.isEmpty()) {
        return accounts;
      }
    }
    accounts.omissions.add(
        "RocketMQ 4's accounts, since there is no plain_acl.yml in " + directories);
    return accounts;
  }

  public List<User> users() {
    return List.copyOf(users.values());
  }

  /** What the files say that users and policies cannot. */
  public List<String> omissions() {
    return List.copyOf(omissions);
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    List<Path> files = new ArrayList<>();
    if (Files.isDirectory(directory.resolve("acl"))) {
      try (Stream<Path> tree =
          Files.walk(directory.resolve("acl"), DEPTH_MAX, FileVisitOption.FOLLOW_LINKS)) {
        tree.filter(file -> file.toString().matches(".*\\.ya?ml")).sorted().forEach(files::add);
      }
    }
    files.add(directory.resolve("plain_acl.yml"));
    return files.stream().filter(Files::isRegularFile).toList();
  }

  private void add(Path file) throws IOException {
    Node root = parse(file);
    List<String> white =
        items(root, "globalWhiteRemoteAddresses").map(PlainAccounts::text).toList();
    if (!white.isEmpty()) {
      omissions.add(
          "the white addresses %s of %s: their clients must sign too".formatted(white, file));
    }
    for (Node account : items(root, "accounts").toList()) {
      try {
        User user = user(account);
        users.putIfAbsent(user.name(), user);
      } catch (Refusal e) {
        throw new IOException(
            "%s:%d: %s".formatted(file, account.getStartMark().getLine() + 1, e.getMessage()), e);
      }
    }
  }

  /**
   * Nodes keep a password such as 0123 as it is written, and construct no class that a tag names.
   */
  private static @Nullable Node parse(Path file) throws IOException {
    var options = new LoaderOptions();
    options.setTagInspector(tag -> true);
    options.setMergeOnCompose(true);
    try (Reader text = new InputStreamReader(Files.newInputStream(file), UTF_8)) {
      return new Yaml(options).compose(text);
    } catch (YAMLException quotesTheFile) {
      String line =
          quotesTheFile instanceof MarkedYAMLException marked && marked.getProblemMark() != null
              ? ":" + (marked.getProblemMark().getLine() + 1)
              : "";
      throw new IOException(file + line + ": this is not YAML");
    }
  }

  private User user(Node account) {
    String name = text(account, "accessKey");
    String white = text(account, "whiteRemoteAddress");
    if (!white.isEmpty()) {
      omissions.add(
          "the white address %s of the account %s: its clients must sign too"
              .formatted(white, name));
    }
    List<Rule> rules =
        new ArrayList<>(rules(account, Resource.Type.TOPIC, "topicPerms", "defaultTopicPerm"));
    rules.addAll(rules(account, Resource.Type.GROUP, "groupPerms", "defaultGroupPerm"));
    boolean isAdmin = text(account, "admin").matches("(?i)true|yes|on");
    if (isAdmin
        && Stream.of("topicPerms", "groupPerms")
            .anyMatch(key -> items(account, key).findAny().isPresent())) {
      omissions.add(
          "the limits of the admin account %s: no rule binds a super user".formatted(name));
    }
    return new User(
        name,
        text(account, "secretKey"),
        isAdmin ? User.Type.SUPER : User.Type.NORMAL,
        User.Status.ENABLE,
        new Policy(List.copyOf(rules)));
  }

  private List<Rule> rules(Node account, Resource.Type type, String listKey, String defaultKey) {
    List<Rule> rules = new ArrayList<>();
    List<Action> byDefault = actions(text(account, defaultKey));
    for (String line : items(account, listKey).map(PlainAccounts::text).toList()) {
      List<String> sides = Splitter.on('=').trimResults().omitEmptyStrings().splitToList(line);
      // RocketMQ 4 has no patterns, so a name with an asterisk matched nothing.
      if (sides.size() != 2 || sides.get(0).contains("*")) {
        omissions.add(
            "\"%s\" of the account %s: it is not name=permission"
                .formatted(line, text(account, "accessKey")));
        continue;
      }
      var resource = new Resource(type, sides.get(0), false);
      List<Action> allowed = actions(sides.get(1));
      rules.add(rule(Rule.Tier.CUSTOM, resource, allowed));
      if (!allowed.isEmpty() && !allowed.containsAll(byDefault)) {
        // There a listed name gets nothing from the default.
        rules.add(rule(Rule.Tier.DEFAULT, resource, List.of()));
      }
    }
    if (!byDefault.isEmpty()) {
      rules.add(rule(Rule.Tier.DEFAULT, new Resource(type, "", true), byDefault));
    }
    return rules;
  }

  private static Rule rule(Rule.Tier tier, Resource resource, List<Action> allowed) {
    return allowed.isEmpty()
        ? new Rule(tier, resource, List.of(Action.ALL), List.of(), Rule.Decision.DENY)
        : new Rule(tier, resource, allowed, List.of(), Rule.Decision.ALLOW);
  }

  private static List<Action> actions(String permission) {
    return switch (permission.strip()) {
      case "PUB" -> List.of(Action.PUB);
      case "SUB" -> List.of(Action.SUB);
      case "PUB|SUB", "SUB|PUB" -> List.of(Action.PUB, Action.SUB);
      default -> List.of();
    };
  }

  private static Stream<Node> values(@Nullable Node parent, String key) {
    return parent instanceof MappingNode mapping
        ? mapping.getValue().stream()
            .filter(pair -> text(pair.getKeyNode()).equals(key))
            .map(pair -> pair.getValueNode())
        : Stream.empty();
  }

  private static Stream<Node> items(@Nullable Node parent, String key) {
    return values(parent, key)
        .flatMap(
            value ->
                value instanceof SequenceNode list ? list.getValue().stream() : Stream.empty());
  }

  private static String text(Node parent, String key) {
    return Streams.findLast(values(parent, key)).map(PlainAccounts::text).orElse("");
  }

  private static String text(Node node) {
    return node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)
        ? scalar.getValue()
        : "";
  }
}
