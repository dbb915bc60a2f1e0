/**
 * Copies the commit log from a master to its slaves, byte for byte, so that either side may be
 * RocketMQ. A {@link io.basaltmq.replication.Master} serves each slave through a {@link
 * io.basaltmq.replication.SlaveLink}. A {@link io.basaltmq.replication.Slave} finds its master with
 * {@link io.basaltmq.replication.MasterCalls} and reads one {@link
 * io.basaltmq.replication.MasterStream} at a time, while a {@link
 * io.basaltmq.replication.TablePoller} fetches what the log does not hold.
 *
 * <p>On the wire, a slave sends int64 offsets: first where the stream should begin, then how much
 * it has. The master sends frames of an int64 offset, an int32 size and that many bytes. An empty
 * frame is a heartbeat.
 */
@NullMarked
package io.basaltmq.replication;

import org.jspecify.annotations.NullMarked;
