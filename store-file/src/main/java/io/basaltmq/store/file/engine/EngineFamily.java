package io.basaltmq.store.file.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;

/**
 * The two engines of one view, and the keys of its rows.
 *
 * @param name the view's, such as "timers"
 * @param firstKey no key is lower
 * @param endKey every key is lower
 */
public record EngineFamily<K extends Comparable<K>, R, E extends RowEngine<K, R>>(
    String name, Opener<E> opener, Function<R, K> keyOf, K firstKey, K endKey) {

  /** Opens an engine, which is empty if its directory is. */
  @FunctionalInterface
  public interface Opener<E> {
    E open(EngineKind kind, Path directory) throws IOException;
  }
}
