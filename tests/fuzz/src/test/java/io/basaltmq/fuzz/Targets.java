package io.basaltmq.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.management.ThreadMXBean;
import io.basaltmq.broker.core.client.BodyTarget;
import io.basaltmq.broker.core.send.SendTarget;
import io.basaltmq.common.config.ConfigTarget;
import io.basaltmq.common.message.PropertiesTarget;
import io.basaltmq.common.message.RecordTarget;
import io.basaltmq.filter.SelectorTarget;
import io.basaltmq.namesrv.RegistrationTarget;
import io.basaltmq.remoting.protocol.BinaryHeaderTarget;
import io.basaltmq.remoting.protocol.FrameTarget;
import io.basaltmq.remoting.protocol.JsonHeaderTarget;
import io.basaltmq.remoting.transport.ProxyPrefixTarget;
import io.basaltmq.replication.FromMasterTarget;
import io.basaltmq.replication.FromSlaveTarget;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;

/** Every target by name, and the check that all share. */
final class Targets {
  static final ImmutableMap<String, Supplier<Target>> BY_NAME =
      ImmutableMap.<String, Supplier<Target>>builder()
          .put("frame", FrameTarget::new)
          .put("json-header", JsonHeaderTarget::new)
          .put("binary-header", BinaryHeaderTarget::new)
          .put("body", BodyTarget::new)
          .put("registration", RegistrationTarget::new)
          .put("record", RecordTarget::new)
          .put("properties", PropertiesTarget::new)
          .put("send", SendTarget::new)
          .put("sql92", SelectorTarget::new)
          .put("from-master", FromMasterTarget::new)
          .put("from-slave", FromSlaveTarget::new)
          .put("proxy-prefix", ProxyPrefixTarget::new)
          .put("config", ConfigTarget::new)
          .buildOrThrow();

  private static final long ALLOCATED_BYTES_MAX = 4 << 20;
  private static final long ALLOCATED_PER_INPUT_BYTE_MAX = 4 << 10;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Targets() {}

  /** The target's own check, which also must not allocate out of proportion to its input. */
  @CanIgnoreReturnValue
  static boolean check(Target target, byte[] input) throws IOException {
    long max = ALLOCATED_BYTES_MAX + ALLOCATED_PER_INPUT_BYTE_MAX * input.length;
    // A first try may have loaded classes.
    for (int tries = 1; ; tries++) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      boolean accepted = target.check(input.clone());
      long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
      if (allocated <= max) {
        return accepted;
      }
      assertThat(tries).as("%d bytes of input allocated %d", input.length, allocated).isLessThan(2);
    }
  }
}
