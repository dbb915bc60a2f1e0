/**
 * Runs an application on rocketmq-spring-boot-starter against the servers in {@code bin/}. It is
 * all under {@code src/test}: {@code Shop} is the application, and {@code StarterIT} drives it.
 *
 * <p>Apart from compat-tests, since the starter brings its own, older, RocketMQ client.
 */
package io.basaltmq.spring;
