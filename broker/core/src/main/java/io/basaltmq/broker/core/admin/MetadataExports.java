package io.basaltmq.broker.core.admin;

import io.basaltmq.broker.core.client.Session;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.rocksdb.db.RowExport;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The snapshots of the metadata that backups are reading: at most one for each of a few peers. */
public final class MetadataExports {
  private static final Logger log = LoggerFactory.getLogger(MetadataExports.class);
  private static final int OPEN_MAX = 4;

  private record Reading(RowExport rows, AtomicInteger nextPage) {}

  private final Map<Session, Reading> open = new LinkedHashMap<>();

  /** The peers whose close is listened for, so that each adds one listener. */
  private final Set<Session> watched = new HashSet<>();

  private final MetadataStore metadata;
  private final ConsumerOffsets offsets;

  public MetadataExports(MetadataStore metadata, ConsumerOffsets offsets) {
    this.metadata = metadata;
    this.offsets = offsets;
  }

  /** It blocks. Page 0 begins a snapshot, and an empty page ends it. */
  byte[] page(Session peer, int number, int bytes) throws IOException {
    if (number == 0) {
      saveOffsets();
      begin(peer, metadata.export());
    }
    byte[] page = claim(peer, number).nextPage(bytes);
    if (page.length == 0) {
      end(peer);
    }
    return page;
  }

  /** A full disk is no reason to refuse a backup, and older offsets only repeat messages. */
  private void saveOffsets() {
    try {
      offsets.save();
    } catch (IOException e) {
      log.warn("A backup gets the consumer offsets that were saved last: {}", e.getMessage());
    }
  }

  private synchronized void begin(Session peer, RowExport rows) {
    end(peer);
    if (open.size() == OPEN_MAX) {
      // The oldest gives way, so that peers which have stalled do not stop every backup.
      end(open.keySet().iterator().next());
    }
    open.put(peer, new Reading(rows, new AtomicInteger()));
    if (watched.add(peer)) {
      peer.onClose(() -> forget(peer));
    }
  }

  private synchronized RowExport claim(Session peer, int number) {
    Reading reading = open.get(peer);
    if (reading == null || !reading.nextPage.compareAndSet(number, number + 1)) {
      throw Refusal.invalid(
          "page %d does not come next in a snapshot of this connection, and at most %d backups read the metadata at once",
          number, OPEN_MAX);
    }
    return reading.rows;
  }

  private synchronized void forget(Session peer) {
    watched.remove(peer);
    end(peer);
  }

  private synchronized void end(Session peer) {
    Reading reading = open.remove(peer);
    if (reading != null) {
      reading.rows.close();
    }
  }
}
