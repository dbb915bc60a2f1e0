/**
 * The message store, apart from its indexes' engines. {@link io.basaltmq.store.file.StoreDirectory}
 * claims the files, and {@link io.basaltmq.store.file.MessageStore} puts together the parts, which
 * live in the packages below: {@code log}, {@code write}, {@code queue}, {@code view}, {@code
 * retention} and {@code lookup}. Knows neither the network nor RocksDB.
 */
@NullMarked
package io.basaltmq.store.file;

import org.jspecify.annotations.NullMarked;
