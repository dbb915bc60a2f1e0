package io.basaltmq.broker.server;

import io.basaltmq.common.lifecycle.CloseStack;

/**
 * The threads for work that blocks, apart so that what a client waits for never queues behind an
 * operator's request. Their threads end when idle.
 *
 * @param create creates the topics and groups that a request needs
 * @param retry stores retries and dead letters
 * @param readAhead reads for the consumers that are behind
 * @param admin changes topics, groups, users and settings
 * @param lookup reads the store for lookups, listings and backups
 */
record Pools(
    BlockingPool create,
    BlockingPool retry,
    BlockingPool readAhead,
    BlockingPool admin,
    BlockingPool lookup) {
  static Pools start(CloseStack opened) {
    return new Pools(
        opened.push(new BlockingPool("create", 1)),
        opened.push(new BlockingPool("retry", 4)),
        opened.push(new BlockingPool("read-ahead", 4)),
        opened.push(new BlockingPool("admin", 4)),
        opened.push(new BlockingPool("lookup", 4)));
  }
}
