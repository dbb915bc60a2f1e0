/**
 * What applications do. These classes are compiled against client 5.5.0 and run again with 4.9.8,
 * so they may call only what both have.
 */
package io.basaltmq.compat.client;
