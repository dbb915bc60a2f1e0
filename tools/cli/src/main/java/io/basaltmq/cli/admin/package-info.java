/**
 * The commands that look into running brokers and act on them: {@code basalt topics}, {@code
 * groups}, {@code dlq}, {@code backup}, {@code timers}, {@code transactions}, {@code config} and
 * {@code status}. {@code Brokers} finds the brokers that a command is meant for, and {@code Pages}
 * walks a listing across them. Start at {@link io.basaltmq.cli.admin.TimerCommands}.
 */
@NullMarked
package io.basaltmq.cli.admin;

import org.jspecify.annotations.NullMarked;
