/**
 * A broker inside a test's JVM. Start at {@link io.basaltmq.testkit.EmbeddedBroker}, which {@link
 * io.basaltmq.testkit.EmbeddedBrokerExtension} hands to JUnit's tests. Those two are the API.
 *
 * <p>The broker and its libraries lie under {@code BASALT-INF/} in this jar, where only the {@link
 * io.basaltmq.testkit.HiddenClasses} loader finds them. Renaming them would not do: RocksDB's
 * native code knows its classes by name, and RocketMQ's client brings others of those names.
 */
@NullMarked
package io.basaltmq.testkit;

import org.jspecify.annotations.NullMarked;
