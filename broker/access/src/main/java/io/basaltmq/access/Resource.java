package io.basaltmq.access;

import io.basaltmq.common.refusal.Refusal;

/**
 * One resource, or a pattern of them.
 *
 * @param isPrefix whether it stands for all whose names begin with {@code name}
 */
public record Resource(Type type, String name, boolean isPrefix) {
  /** No request names a namespace, but RocketMQ's policies may. */
  public enum Type {
    ANY,
    CLUSTER,
    NAMESPACE,
    TOPIC,
    GROUP
  }

  private static final Resource EVERYTHING = new Resource(Type.ANY, "", true);

  public static Resource named(Type type, String name) {
    return new Resource(type, name, false);
  }

  /** Reads {@code *}, {@code Topic:*}, {@code Topic:prefix*} or {@code Topic:name}. */
  public static Resource parse(String text) {
    if (text.equals("*")) {
      return EVERYTHING;
    }
    int colon = text.indexOf(':');
    if (colon < 0 || colon == text.length() - 1) {
      throw Refusal.invalid("resource: expected * or Type:name, found \"%s\"", text);
    }
    Type type = WireEnums.parse(Type.class, text.substring(0, colon), "resource type");
    String name = text.substring(colon + 1);
    if (type == Type.ANY) {
      return EVERYTHING;
    }
    return name.endsWith("*")
        ? new Resource(type, name.substring(0, name.indexOf('*')), true)
        : named(type, name);
  }

  boolean covers(Resource asked) {
    return type == Type.ANY
        || (type == asked.type
            && (isPrefix ? asked.name.startsWith(name) : asked.name.equals(name)));
  }

  /** Of two that cover one resource, the greater describes it more closely. */
  int precision() {
    if (type == Type.ANY) {
      return -1;
    }
    return isPrefix ? name.length() : Integer.MAX_VALUE;
  }

  @Override
  public String toString() {
    return type == Type.ANY ? "*" : WireEnums.of(type) + ":" + name + (isPrefix ? "*" : "");
  }
}
