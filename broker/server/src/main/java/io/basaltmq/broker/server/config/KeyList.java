package io.basaltmq.broker.server.config;

import io.basaltmq.common.config.Key;
import java.util.ArrayList;
import java.util.List;

/** Gathers keys as they are declared, each with what an update over the network may do to it. */
final class KeyList {
  private final List<Key<?>> keys = new ArrayList<>();

  <T> Key<T> dynamic(Key<T> key) {
    return local(key.dynamic());
  }

  <T> Key<T> atRestart(Key<T> key) {
    return local(key.settable());
  }

  <T> Key<T> local(Key<T> key) {
    keys.add(key);
    return key;
  }

  List<Key<?>> all() {
    return List.copyOf(keys);
  }
}
