package io.basaltmq.common.config;

/**
 * One {@code name=value} as the operator wrote it.
 *
 * @param origin where, for messages: {@code broker.conf:12} or {@code option -n}
 */
public record Setting(String name, String value, String origin) {}
