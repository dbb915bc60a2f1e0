/**
 * Runs real servers as child processes on loopback, for tests and benchmarks that treat them as
 * black boxes. Start at {@link io.basaltmq.harness.Cluster}. A {@link
 * io.basaltmq.harness.ServerSpec} says what to run, {@link io.basaltmq.harness.Product} whose code
 * that is, and a {@link io.basaltmq.harness.Server} keeps its port and files across restarts, each
 * of which is one {@link io.basaltmq.harness.ChildProcess}. Knows neither product's classes.
 */
@NullMarked
package io.basaltmq.harness;

import org.jspecify.annotations.NullMarked;
