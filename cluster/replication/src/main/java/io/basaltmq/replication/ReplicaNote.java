package io.basaltmq.replication;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.common.lifecycle.StartupException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.UUID;

/**
 * What a store knows of its part in replication, in a small file that each change replaces. For any
 * thread.
 */
public final class ReplicaNote {
  private static final String FORM =
      """
      token=%s
      id=%d
      wasSlave=%b
      epochs=%s
      """;

  private final Path file;
  private final String token;
  private final boolean wasSlave;
  private volatile long id;
  private volatile Epochs epochs;

  private ReplicaNote(Path file, Properties stored) {
    this.file = file;
    this.token = stored.getProperty("token", UUID.randomUUID().toString());
    this.id = stored.containsKey("token") ? Long.parseLong(stored.getProperty("id", "")) : 0;
    this.wasSlave = Boolean.parseBoolean(stored.getProperty("wasSlave"));
    this.epochs = Epochs.parse(stored.getProperty("epochs", ""));
  }

  /** For a start in controller mode. */
  public static ReplicaNote open(Path file) throws IOException {
    ReplicaNote note = read(file);
    note.save(note.id, note.wasSlave, note.epochs);
    return note;
  }

  /** For a start without a controller, after which no epoch describes the log any more. */
  public static void noteFixedRole(Path file, boolean isSlave) throws IOException {
    ReplicaNote note = read(file);
    if (note.wasSlave != isSlave || note.hasEpochs()) {
      note.save(note.id, isSlave, Epochs.NONE);
    }
  }

  private static ReplicaNote read(Path file) throws IOException {
    var stored = new Properties();
    try {
      if (Files.exists(file)) {
        String text = Files.readString(file, ISO_8859_1);
        stored.load(new StringReader(text));
        checkArgument(stored.containsKey("epochs"), "it names no epochs");
        // What is left of the epochs may be well formed, and would have the log cut wrongly.
        checkArgument(text.endsWith("\n"), "it is cut short");
      }
      return new ReplicaNote(file, stored);
    } catch (IllegalArgumentException e) {
      throw new StartupException(
          "%s is damaged: %s. Start this replica with an empty store. If no other has the log, delete only this file."
              .formatted(file, e.getMessage()),
          e);
    }
  }

  String token() {
    return token;
  }

  /** The id that the controllers gave it last, or 0. */
  public long id() {
    return id;
  }

  public boolean hasEpochs() {
    return epochs.highest() > 0;
  }

  /** Whether it is a slave's copy, whose master may have more. */
  boolean mayBeBehind() {
    return wasSlave && !hasEpochs();
  }

  Epochs epochs() {
    return epochs;
  }

  synchronized void setId(long newId) throws IOException {
    if (newId != id) {
      save(newId, wasSlave, epochs);
    }
  }

  synchronized void setEpochs(Epochs newEpochs) throws IOException {
    if (!newEpochs.equals(epochs)) {
      save(id, wasSlave, newEpochs);
    }
  }

  private void save(long newId, boolean isSlave, Epochs newEpochs) throws IOException {
    DurableFiles.replace(
        file, FORM.formatted(token, newId, isSlave, newEpochs).getBytes(ISO_8859_1));
    id = newId;
    epochs = newEpochs;
  }
}
