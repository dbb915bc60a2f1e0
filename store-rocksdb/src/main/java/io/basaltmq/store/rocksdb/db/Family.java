package io.basaltmq.store.rocksdb.db;

/** A column family, with the types of its rows. The name is part of the store's format. */
public record Family<K, V>(String name, Codec<K> keys, Codec<V> values) {}
