/**
 * The programs behind {@code bin/}. Each script runs {@link io.basaltmq.cli.Main} with its own
 * name. The package {@code server} starts and stops servers, and {@code client} sends and consumes.
 */
@NullMarked
package io.basaltmq.cli;

import org.jspecify.annotations.NullMarked;
