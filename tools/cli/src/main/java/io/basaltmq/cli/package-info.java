/**
 * The programs behind {@code bin/}. Each script runs {@link io.basaltmq.cli.Main} with its own
 * name. The package {@code server} starts and stops servers, {@code client} sends and consumes,
 * {@code admin} looks into brokers, {@code store} works on a store's files, and {@code text} reads
 * times and prints tables.
 */
@NullMarked
package io.basaltmq.cli;

import org.jspecify.annotations.NullMarked;
