/**
 * Not for users. {@link io.basaltmq.testkit.inside.RunningServers} is loaded beside the broker, and
 * {@link io.basaltmq.testkit.inside.Servers} is the one type that both class loaders share.
 */
@NullMarked
package io.basaltmq.testkit.inside;

import org.jspecify.annotations.NullMarked;
