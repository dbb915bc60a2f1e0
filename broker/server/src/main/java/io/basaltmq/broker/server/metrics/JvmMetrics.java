package io.basaltmq.broker.server.metrics;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.util.internal.PlatformDependent;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;

/** The broker's JVM. */
public final class JvmMetrics {
  private JvmMetrics() {}

  public static void declare(Instruments instruments) {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    var used =
        instruments.gauge(
            "basalt_jvm_memory_used",
            "bytes",
            "Memory in use. The mapped area is the log's segments, which the kernel pages.");
    var collections =
        instruments.total("basalt_jvm_gc_collections_total", "", "Garbage collections.");
    var collecting = instruments.total("basalt_jvm_gc", "s", "Time spent collecting garbage.");
    instruments.read(
        () -> {
          used.record(memory.getHeapMemoryUsage().getUsed(), instruments.labels("area", "heap"));
          used.record(
              memory.getNonHeapMemoryUsage().getUsed(), instruments.labels("area", "non_heap"));
          used.record(
              Math.max(0, PlatformDependent.usedDirectMemory()) + bufferBytes("direct"),
              instruments.labels("area", "direct"));
          used.record(bufferBytes("mapped"), instruments.labels("area", "mapped"));
          for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            collections.record(
                (double) collector.getCollectionCount(),
                instruments.labels("collector", collector.getName()));
            collecting.record(
                collector.getCollectionTime() / 1e3,
                instruments.labels("collector", collector.getName()));
          }
        },
        used,
        collections,
        collecting);
    instruments.read(
        "basalt_jvm_heap_limit",
        "bytes",
        "The most that the heap may grow to.",
        instruments.labels(),
        Runtime.getRuntime()::maxMemory);
    instruments.read(
        "basalt_jvm_threads",
        "",
        "Live Java threads.",
        instruments.labels(),
        ManagementFactory.getThreadMXBean()::getThreadCount);
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean process) {
      var cpu =
          instruments.total("basalt_process_cpu", "s", "Processor time of the broker's process.");
      instruments.read(
          () -> cpu.record(process.getProcessCpuTime() / 1e9, instruments.labels().build()), cpu);
      instruments.read(
          "basalt_process_open_files",
          "",
          "Open file descriptors.",
          instruments.labels(),
          process::getOpenFileDescriptorCount);
      instruments.read(
          "basalt_process_open_files_limit",
          "",
          "The most file descriptors that may be open.",
          instruments.labels(),
          process::getMaxFileDescriptorCount);
    }
  }

  private static long bufferBytes(String pool) {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .filter(each -> each.getName().equals(pool))
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }
}
