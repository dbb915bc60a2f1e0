/**
 * Delivers a message at its time, once. {@link io.basaltmq.timer.Delays} turns a message into a
 * timer: a record in the internal timer topic. {@link io.basaltmq.timer.TimerView} follows the log
 * into a {@link io.basaltmq.timer.Timeline}, which {@link
 * io.basaltmq.timer.TimerMessageRocksDBStore} or the {@link io.basaltmq.timer.TimerWheel} keeps.
 * {@link io.basaltmq.timer.Timers} is the face of the "timer" thread, on which the {@link
 * io.basaltmq.timer.TimerOwner} alone fires, recalls, drops and carries, against its {@link
 * io.basaltmq.timer.PendingSchedule}. {@link io.basaltmq.timer.TimerImport} takes over RocketMQ's
 * timers. Knows the log, not the network.
 *
 * <p>Invariant: a row exists exactly while the applied log holds a timer and no record that settles
 * it.
 */
@NullMarked
package io.basaltmq.timer;

import org.jspecify.annotations.NullMarked;
