/** The bodies that a name server exchanges with brokers and clients: registrations and routes. */
@NullMarked
package io.basaltmq.namesrv.protocol;

import org.jspecify.annotations.NullMarked;
