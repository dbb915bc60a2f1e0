package io.basaltmq.store.file.queue;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One queue of one incarnation of a topic. */
public final class LiveQueue {
  /** Up to this many waiters are a list, which is cheaper to make. More are a set, to cancel in. */
  private static final int LISTED_WAITERS_MAX = 16;

  private final TopicQueues topic;
  private final int id;
  private volatile long next;

  /** The writer's own: {@link #written}, plus the offsets given out in its current round. */
  private long assigned;

  /** The writer's own: the next offset after those in the log, some of which may be unconfirmed. */
  private long written;

  private volatile long tailStart;
  private @Nullable QueueEntries tail;
  private @Nullable Collection<Runnable> waiters;

  LiveQueue(TopicQueues topic, int id, long next) {
    this.topic = topic;
    this.id = id;
    this.next = next;
    this.assigned = next;
    this.written = next;
    this.tailStart = next;
  }

  public TopicQueues topic() {
    return topic;
  }

  public int id() {
    return id;
  }

  /** The offset of the oldest message, or {@link #maxOffset} if none is left. */
  public long minOffset() {
    // Until the index has some of this incarnation, what it holds under the name is an older one.
    return tailStart == 0 ? 0 : Math.min(topic.index().firstOffset(topic.name(), id), tailStart);
  }

  /** On a master, every view has applied the messages below this offset. */
  public long indexedOffset() {
    return tailStart;
  }

  /** The offset that the next message will get. */
  public long maxOffset() {
    return next;
  }

  /**
   * Replaces the list's content with up to {@code countMax} entries from this offset on. It may
   * give fewer than there are, and gives none if the offset is outside the queue.
   */
  public void read(long from, int countMax, QueueEntries out) {
    if (readTail(from, countMax, out)) {
      return;
    }
    try {
      topic.index().read(topic.name(), id, from, countMax, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (topic.isRetired()) {
      out.clear();
    }
  }

  /** Like {@link #read}, from memory alone. False, with no entries, if only the index has them. */
  @CanIgnoreReturnValue
  public synchronized boolean readTail(long from, int countMax, QueueEntries out) {
    out.clear();
    if (tail != null && from >= tailStart && from < next) {
      out.addAll(tail, (int) (from - tailStart), (int) Math.min(countMax, next - from));
    }
    return from >= tailStart;
  }

  /**
   * Has the waiter run once, on the writer's thread, when the queue gets a message at this offset
   * or its topic is deleted.
   *
   * @return false if that is so already, and the waiter will not run
   */
  public synchronized boolean await(long offset, Runnable waiter) {
    if (offset < next || topic.isRetired()) {
      return false;
    }
    if (waiters == null) {
      waiters = new ArrayList<>(2);
    } else if (waiters.size() == LISTED_WAITERS_MAX && waiters instanceof List) {
      waiters = new LinkedHashSet<>(waiters);
    }
    waiters.add(waiter);
    return true;
  }

  /**
   * Has the waiter run at the next message or the topic's deletion, once however often it is given.
   */
  public synchronized void awaitOnce(Runnable waiter) {
    if (waiters == null || !waiters.contains(waiter)) {
      var unused = await(next, waiter);
    }
  }

  public synchronized void cancel(Runnable waiter) {
    if (waiters != null && waiters.remove(waiter) && waiters.isEmpty()) {
      waiters = null;
    }
  }

  /** Runs the waiters now, though nothing has arrived, so that they look again. */
  public void wake() {
    List<Runnable> woken = new ArrayList<>();
    takeWaiters(woken);
    woken.forEach(Runnable::run);
  }

  /** For the writer: gives out the next offsets, and returns the first. */
  public long assign(int count) {
    long first = assigned;
    assigned += count;
    return first;
  }

  /** For the writer: the offsets that were given out are in the log. */
  public void keepAssigned() {
    written = assigned;
  }

  /** For the writer: takes back the offsets of a round that was not written. */
  public void unassign() {
    assigned = written;
  }

  /** Takes the index's word for where a queue without a tail ends. */
  void moveTo(long offset) {
    synchronized (this) {
      if (offset == next) {
        return;
      }
      checkState(tail == null, "queue %s of %s is ahead of its index", id, topic.name());
      next = offset;
      assigned = offset;
      written = offset;
      tailStart = offset;
    }
    wake();
  }

  /** Says whether the tail was empty. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
  synchronized boolean add(long logOffset, int size, int tagHash, List<Runnable> woken) {
    boolean wasEmpty = tail == null;
    if (tail == null) {
      tail = new QueueEntries(1);
    }
    tail.add(logOffset, size, tagHash);
    next++;
    takeWaiters(woken);
    return wasEmpty;
  }

  synchronized void takeWaiters(List<Runnable> woken) {
    if (waiters != null) {
      woken.addAll(waiters);
      waiters = null;
    }
  }

  /** Drops the entries below the log offset, and returns how many. The rest joins {@code left}. */
  synchronized int trim(long logOffset, Collection<LiveQueue> left) {
    QueueEntries old = requireNonNull(tail);
    int dropped = old.indexOfFirstFrom(logOffset);
    int kept = old.count() - dropped;
    if (kept == 0) {
      tail = null;
    } else {
      left.add(this);
      if (dropped > 0) {
        tail = new QueueEntries(2 * kept);
        tail.addAll(old, dropped, kept);
      }
    }
    tailStart = next - kept;
    return dropped;
  }
}
