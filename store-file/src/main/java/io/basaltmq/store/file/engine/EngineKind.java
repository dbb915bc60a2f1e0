package io.basaltmq.store.file.engine;

/** The two ways of storing a view. */
public enum EngineKind {
  ROCKSDB("rocksdb"),
  FILE("file");

  private final String label;

  EngineKind(String label) {
    this.label = label;
  }

  /** Its name for people, and that of its directory. */
  public String label() {
    return label;
  }

  public EngineKind other() {
    return this == ROCKSDB ? FILE : ROCKSDB;
  }
}
