package io.basaltmq.controller;

import com.google.common.collect.Maps;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.controller.protocol.ReplicaGroup;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.MD5FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * The replicated state: every replica group. It decides nothing, so versions cannot disagree on it.
 */
final class GroupTable extends BaseStateMachine {
  /**
   * An entry of the Raft log. Version 0 is a group that does not exist, and so is an absent one.
   */
  record Change(String name, long fromVersion, @Nullable ReplicaGroup to) {}

  private record Snapshot(List<ReplicaGroup> groups) {}

  static final Message APPLIED = Message.valueOf("applied");
  private static final Message OVERTAKEN = Message.valueOf("overtaken");

  private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
  private final Consumer<Throwable> onFatal;
  private volatile Map<String, ReplicaGroup> groups = new ConcurrentHashMap<>();

  GroupTable(Consumer<Throwable> onFatal) {
    this.onFatal = onFatal;
  }

  Map<String, ReplicaGroup> groups() {
    return Collections.unmodifiableMap(groups);
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId groupId, RaftStorage raftStorage)
      throws IOException {
    super.initialize(server, groupId, raftStorage);
    storage.init(raftStorage);
    reinitialize();
  }

  /** Ratis pauses it to put a leader's snapshot in place. */
  @Override
  public void pause() {
    if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
      getLifeCycle().transition(LifeCycle.State.PAUSED);
    }
  }

  @Override
  public void reinitialize() throws IOException {
    getLifeCycle().startAndTransition(this::loadSnapshot, IOException.class);
  }

  private void loadSnapshot() throws IOException {
    SingleFileSnapshotInfo latest = storage.loadLatestSnapshot();
    if (latest != null) {
      Path file = latest.getFile().getPath();
      if (latest.hasMd5()) {
        MD5FileUtil.verifySavedMD5(file.toFile(), MD5FileUtil.computeMd5ForFile(file.toFile()));
      }
      groups =
          new ConcurrentHashMap<>(
              Maps.uniqueIndex(
                  Json.read(Files.readAllBytes(file), Snapshot.class).groups, ReplicaGroup::name));
      setLastAppliedTermIndex(latest.getTermIndex());
    }
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    Change change =
        Json.read(entry.getStateMachineLogEntry().getLogData().toByteArray(), Change.class);
    ReplicaGroup before = groups.get(change.name);
    boolean current = change.fromVersion == (before == null ? 0 : before.version());
    if (current) {
      groups.compute(change.name, (name, replaced) -> change.to);
    }
    updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    return CompletableFuture.completedFuture(current ? APPLIED : OVERTAKEN);
  }

  /** On the thread that applies, so the groups stand still. */
  @Override
  public long takeSnapshot() throws IOException {
    TermIndex last = getLastAppliedTermIndex();
    File file = storage.getSnapshotFile(last.getTerm(), last.getIndex());
    DurableFiles.replace(file.toPath(), Json.write(new Snapshot(List.copyOf(groups.values()))));
    MD5Hash digest = MD5FileUtil.computeAndSaveMd5ForFile(file);
    storage.updateLatestSnapshot(
        new SingleFileSnapshotInfo(new FileInfo(file.toPath(), digest), last));
    return last.getIndex();
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return storage;
  }

  @Override
  public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
    onFatal.accept(cause);
  }
}
