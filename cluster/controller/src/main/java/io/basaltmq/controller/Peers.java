package io.basaltmq.controller;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import io.basaltmq.common.config.ValueType;
import java.util.List;
import java.util.Map;

/** The controllers of one group, by their ids. */
public record Peers(Map<String, HostAndPort> addresses) {
  static final ValueType<Peers> TYPE =
      new ValueType<>("id-host:port, several separated by ';'", Peers::parse, Peers::toString);

  private static Peers parse(String text) {
    var addresses = ImmutableMap.<String, HostAndPort>builder();
    for (String item : ValueType.items(text).toList()) {
      List<String> parts = Splitter.on('-').limit(2).splitToList(item);
      checkArgument(parts.size() == 2 && parts.get(0).matches("\\w+") && !parts.get(1).isEmpty());
      addresses.put(parts.get(0), ValueType.ADDRESSES.parser().apply(parts.get(1)).get(0));
    }
    return new Peers(addresses.buildOrThrow());
  }

  @Override
  public String toString() {
    return Joiner.on(';').withKeyValueSeparator('-').join(addresses);
  }
}
