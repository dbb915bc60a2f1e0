/**
 * The broker. {@link io.basaltmq.broker.Broker} wires it: {@link io.basaltmq.broker.Storage} below,
 * the request handlers of the packages {@code send}, {@code pull}, {@code client} and {@code admin}
 * above, and {@code metadata} between them. Only the wiring reads the config; each part is handed
 * the values that it needs.
 */
@NullMarked
package io.basaltmq.broker;

import org.jspecify.annotations.NullMarked;
