/**
 * Black-box tests: RocketMQ's own clients against servers that run as child processes, ours by
 * default and stock's with {@code -Pstock}. Start at {@code support.Rig}.
 *
 * <ul>
 *   <li>{@code client}: what applications do, run once with each client version
 *   <li>{@code broker}: the broker's protocol, admin calls and bad input
 *   <li>{@code namesrv}: the name server, and clusters that mix the two products
 *   <li>{@code store}: kills, restarts, damage and retention
 *   <li>{@code launcher}: the scripts and their config files
 * </ul>
 *
 * <p>Tests run concurrently, most on one shared cluster, so each makes its own topics and groups.
 * None may see a class of the product.
 */
package io.basaltmq.compat;
