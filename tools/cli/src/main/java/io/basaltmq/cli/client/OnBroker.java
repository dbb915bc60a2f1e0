package io.basaltmq.cli.client;

import java.util.Optional;

/** An id or a page token, which means something only to one broker. Written BROKER:VALUE. */
public record OnBroker(String brokerName, String value) {
  /** Empty if the text names no broker. */
  public static Optional<OnBroker> parse(String text) {
    int colon = text.lastIndexOf(':');
    return colon < 0
        ? Optional.empty()
        : Optional.of(new OnBroker(text.substring(0, colon), text.substring(colon + 1)));
  }

  @Override
  public String toString() {
    return brokerName + ':' + value;
  }
}
