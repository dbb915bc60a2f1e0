/**
 * SQL92 filters over a message's properties, with RocketMQ's grammar and typing. Start at {@link
 * io.basaltmq.filter.Selector}.
 *
 * <p>{@code Lexer} cuts the text into tokens, {@code Parser} and {@code Conditions} build an {@code
 * Expression}, and {@code Values} converts and compares. Knows no other module. Invariant: a tree
 * is immutable and of bounded height, however long its text.
 */
@NullMarked
package io.basaltmq.filter;

import org.jspecify.annotations.NullMarked;
