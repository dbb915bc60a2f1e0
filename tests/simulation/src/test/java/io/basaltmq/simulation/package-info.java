/**
 * A seeded simulation of the store. {@link io.basaltmq.simulation.Simulation} steps the real
 * workers of a {@link io.basaltmq.simulation.Node} on one thread, while {@link
 * io.basaltmq.simulation.Clients} make requests and a {@link io.basaltmq.simulation.FaultyDisk}
 * fails. {@link io.basaltmq.simulation.History} remembers the log, {@link
 * io.basaltmq.simulation.Model} works out what it means without the store's views, and {@link
 * io.basaltmq.simulation.Audit} compares the two.
 */
package io.basaltmq.simulation;
