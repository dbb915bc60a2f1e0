/**
 * What both kinds of server, and {@code bin/basalt}, share for operating a server: the requests
 * that read and change its config, and the body of a broker's status.
 */
@NullMarked
package io.basaltmq.remoting.admin;

import org.jspecify.annotations.NullMarked;
