/**
 * Chooses each replica group's master. {@link io.basaltmq.controller.Controller} wires it. The
 * {@link io.basaltmq.controller.ReplicaSetManager} hears the brokers, on the leader only, and notes
 * who lives in a {@link io.basaltmq.controller.Liveness}. From that, {@link
 * io.basaltmq.controller.ReplicaAdmission} decides who joins and {@link
 * io.basaltmq.controller.Elections} who leads. Each change is a compare-and-set of one group in the
 * {@link io.basaltmq.controller.Consensus}: a Ratis server, whose state machine is the {@link
 * io.basaltmq.controller.GroupTable} and whose messages travel by {@link
 * io.basaltmq.controller.RaftTransport} to a {@link io.basaltmq.controller.RaftReceiver}. A {@link
 * io.basaltmq.controller.EmptyLogGuard} restrains a controller that began with an empty store.
 * {@link io.basaltmq.controller.AdminRequests} serves {@code mqadmin}.
 */
@NullMarked
package io.basaltmq.controller;

import org.jspecify.annotations.NullMarked;
