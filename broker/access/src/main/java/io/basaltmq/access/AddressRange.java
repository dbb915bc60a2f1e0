package io.basaltmq.access;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import io.basaltmq.common.refusal.Refusal;
import java.math.BigInteger;
import java.net.InetAddress;

/** An IP address, or a CIDR block. */
public record AddressRange(String text, InetAddress base, int prefixBits) {
  /** Looks up no name. */
  static AddressRange parse(String text) {
    try {
      int slash = text.indexOf('/');
      InetAddress base = InetAddresses.forString(slash < 0 ? text : text.substring(0, slash));
      int all = base.getAddress().length * Byte.SIZE;
      int bits = slash < 0 ? all : Integer.parseInt(text.substring(slash + 1));
      checkArgument(bits >= 0 && bits <= all);
      return new AddressRange(text, base, bits);
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid("source: expected an IP address or a CIDR block, found \"%s\"", text);
    }
  }

  boolean contains(InetAddress address) {
    byte[] ours = base.getAddress();
    byte[] theirs = address.getAddress();
    return ours.length == theirs.length
        && new BigInteger(1, ours).xor(new BigInteger(1, theirs)).bitLength()
            <= ours.length * Byte.SIZE - prefixBits;
  }
}
