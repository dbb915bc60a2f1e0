/**
 * Decides who may ask what. Start at {@link io.basaltmq.access.Gate}, which every request passes,
 * then {@link io.basaltmq.access.BrokerPermissions}, the table of what each request needs, and
 * {@link io.basaltmq.access.Policy}, which decides. It knows no store and owns no thread.
 *
 * <p>Invariant: no {@code toString} and no refusal holds a secret.
 */
@NullMarked
package io.basaltmq.access;

import org.jspecify.annotations.NullMarked;
