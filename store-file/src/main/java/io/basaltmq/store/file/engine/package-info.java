/**
 * Where a view of pending messages keeps its rows. A {@link
 * io.basaltmq.store.file.engine.RowEngine} is RocksDB or plain files, and an {@link
 * io.basaltmq.store.file.engine.EngineSwitch} moves the rows from one to the other while both are
 * in use. The log does not depend on the engine.
 *
 * <p>Invariant: one engine is in charge, as a file says, and holds every row.
 */
@NullMarked
package io.basaltmq.store.file.engine;

import org.jspecify.annotations.NullMarked;
