/**
 * The metrics, through OpenTelemetry. {@link io.basaltmq.broker.server.metrics.Telemetry} sets up
 * the SDK and its exporter, and each {@code ...Metrics} class declares one family on the {@link
 * io.basaltmq.broker.server.metrics.Instruments}. Events are added up in memory where they happen;
 * gauges are read on the exporter's thread. So no request ever waits for a collector.
 *
 * <p>Invariant: a metric has a bounded number of series, and they add up to its total.
 */
@NullMarked
package io.basaltmq.broker.server.metrics;

import org.jspecify.annotations.NullMarked;
