/**
 * Seeded traffic that remembers what the broker promised, and then checks what it delivered. A test
 * runs a {@link io.basaltmq.compat.workload.Trial} and disturbs the broker meanwhile.
 */
package io.basaltmq.compat.workload;
