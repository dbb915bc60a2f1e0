/**
 * Decides who may ask what. Start at {@link io.basaltmq.access.Gate}, which every request passes,
 * then the {@link io.basaltmq.access.PermissionTable} of what each request needs, which {@link
 * io.basaltmq.access.BrokerPermissions} fills for a broker, and {@link io.basaltmq.access.Policy},
 * which decides. {@link io.basaltmq.access.Logins} checks who signed, and remembers it for each
 * connection. It knows no store and owns no thread.
 *
 * <p>Invariant: no public type's {@code toString} and no refusal holds a secret.
 */
@NullMarked
package io.basaltmq.access;

import org.jspecify.annotations.NullMarked;
