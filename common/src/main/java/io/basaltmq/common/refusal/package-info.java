/**
 * Why a server does not serve a request: a {@link io.basaltmq.common.refusal.Refusal} with its
 * {@link io.basaltmq.common.refusal.Cause}, often at a {@link io.basaltmq.common.refusal.Limit}.
 */
@NullMarked
package io.basaltmq.common.refusal;

import org.jspecify.annotations.NullMarked;
