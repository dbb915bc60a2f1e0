/**
 * Which messages a consumer wants. {@link io.basaltmq.broker.core.filter.MessageFilter} is the one
 * form of both kinds of subscription.
 */
@NullMarked
package io.basaltmq.broker.core.filter;

import org.jspecify.annotations.NullMarked;
