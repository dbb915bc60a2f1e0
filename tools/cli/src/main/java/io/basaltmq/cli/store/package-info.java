/**
 * The commands that work on a store's files, with no broker: {@code basalt store verify}, {@code
 * store dump}, {@code store repair}, {@code restore} and {@code migrate}. Start at {@link
 * io.basaltmq.cli.store.VerifyCommand}.
 */
@NullMarked
package io.basaltmq.cli.store;

import org.jspecify.annotations.NullMarked;
