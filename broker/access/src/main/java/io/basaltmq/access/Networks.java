package io.basaltmq.access;

import io.basaltmq.common.config.ValueType;
import io.basaltmq.common.refusal.Refusal;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Collectors;

/** Some IP addresses and CIDR blocks. */
public record Networks(List<AddressRange> ranges) {
  static final ValueType<Networks> TYPE =
      new ValueType<>(
          "IP addresses and CIDR blocks, separated by ';'",
          Networks::parse,
          networks ->
              networks.ranges.stream().map(AddressRange::text).collect(Collectors.joining(";")));

  /** Loopback, and the private, shared and link-local blocks, which the Internet does not route. */
  static final Networks PRIVATE =
      parse(
          "127.0.0.0/8; 10.0.0.0/8; 172.16.0.0/12; 192.168.0.0/16; 100.64.0.0/10; 169.254.0.0/16;"
              + " ::1; fc00::/7; fe80::/10; fec0::/10");

  private static Networks parse(String text) {
    try {
      return new Networks(ValueType.items(text).map(AddressRange::parse).toList());
    } catch (Refusal unreadable) {
      throw new IllegalArgumentException(unreadable);
    }
  }

  public boolean contains(InetAddress address) {
    return ranges.stream().anyMatch(range -> range.contains(address));
  }
}
