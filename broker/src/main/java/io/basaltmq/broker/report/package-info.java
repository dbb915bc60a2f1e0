/**
 * What the broker's topics and groups look like, put together for people. {@link
 * io.basaltmq.broker.report.Reports} serves {@code bin/basalt} and the console; the metrics share
 * its {@link io.basaltmq.broker.report.Lag}. All of it may read the disk.
 */
@NullMarked
package io.basaltmq.broker.report;

import org.jspecify.annotations.NullMarked;
