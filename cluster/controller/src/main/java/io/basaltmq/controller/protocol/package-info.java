/**
 * The bodies that a controller exchanges with brokers: heartbeats, a replica set's state, and
 * changes to its in-sync set.
 */
@NullMarked
package io.basaltmq.controller.protocol;

import org.jspecify.annotations.NullMarked;
