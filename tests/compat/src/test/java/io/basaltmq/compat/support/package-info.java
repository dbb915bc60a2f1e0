/**
 * What the tests share. A {@link io.basaltmq.compat.support.Rig} hands out servers, names and
 * clients, and cleans up. {@link io.basaltmq.compat.support.Clients} makes RocketMQ's clients;
 * {@link io.basaltmq.compat.support.Wire} is a bare socket for what they would not send or would
 * hide. All but {@link io.basaltmq.compat.support.Admins} must work with either client version.
 */
package io.basaltmq.compat.support;
