package io.basaltmq.store.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.common.lifecycle.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a store was like when it was taken over from RocketMQ.
 *
 * @param stamp changes if RocketMQ writes to the store again
 * @param knownDurable an offset that its log had reached, so that damage below it is not taken for
 *     a torn tail
 */
public record TakeoverNote(long stamp, long knownDurable) {
  public static Optional<TakeoverNote> of(StoreLayout store) throws IOException {
    Path file = store.takeoverFile();
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    List<String> words =
        Splitter.on(' ').splitToList(new String(Files.readAllBytes(file), US_ASCII).strip());
    Long stamp = Longs.tryParse(words.get(0));
    Long durable = Longs.tryParse(words.get(words.size() - 1));
    if (words.size() != 2 || stamp == null || durable == null) {
      throw new StartupException(
          file + " is damaged: it should hold two numbers. Restore it from a copy.");
    }
    return Optional.of(new TakeoverNote(stamp, durable));
  }

  void writeTo(StoreLayout store) throws IOException {
    DurableFiles.replace(
        store.takeoverFile(), (stamp + " " + knownDurable + "\n").getBytes(US_ASCII));
  }
}
