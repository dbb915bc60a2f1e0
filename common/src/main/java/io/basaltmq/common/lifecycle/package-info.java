/**
 * How parts start, run and stop. A {@link io.basaltmq.common.lifecycle.Worker} does a bounded slice
 * of work and owns no thread; a {@link io.basaltmq.common.lifecycle.WorkerThread} runs it and parks
 * on a {@link io.basaltmq.common.lifecycle.Signal}. A {@link
 * io.basaltmq.common.lifecycle.CloseStack} closes parts in the reverse of their opening.
 */
@NullMarked
package io.basaltmq.common.lifecycle;

import org.jspecify.annotations.NullMarked;
