/**
 * The requests of {@code mqadmin} and dashboards, by area. They are rare and may block, so they run
 * off the event loops, as plain records.
 */
@NullMarked
package io.basaltmq.broker.admin;

import org.jspecify.annotations.NullMarked;
