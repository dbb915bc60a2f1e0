package io.basaltmq.broker.core.send;

import io.basaltmq.store.file.write.AppendBatch;
import java.util.concurrent.CompletableFuture;

/** Records that one of the broker's own operations has gathered for {@link Publisher#append}. */
final class Append {
  final CompletableFuture<Void> done = new CompletableFuture<>();
  final AppendBatch batch = new AppendBatch(() -> done.complete(null));
}
