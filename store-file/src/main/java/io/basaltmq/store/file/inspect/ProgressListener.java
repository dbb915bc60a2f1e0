package io.basaltmq.store.file.inspect;

/** Is told, as often as is convenient, how far long work on a store has come. */
@FunctionalInterface
public interface ProgressListener {
  void reached(String activity, long doneBytes, long totalBytes);
}
