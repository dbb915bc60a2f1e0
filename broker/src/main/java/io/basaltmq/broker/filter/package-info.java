/**
 * Which messages a consumer wants. {@link io.basaltmq.broker.filter.MessageFilter} is the one form
 * of both kinds of subscription.
 */
@NullMarked
package io.basaltmq.broker.filter;

import org.jspecify.annotations.NullMarked;
