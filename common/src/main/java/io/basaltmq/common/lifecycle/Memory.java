package io.basaltmq.common.lifecycle;

import com.google.common.base.Suppliers;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;

/**
 * Shares out the memory that the heap leaves, so that the whole process fits its container.
 *
 * @param limitBytes the container's limit, or the machine's memory
 */
public record Memory(long limitBytes, long heapBytes) {
  private static final long MIB = 1 << 20;

  /** Classes, compiled code, stacks and native libraries. */
  private static final long JVM_BYTES = 96 * MIB;

  private static final long INDEX_BYTES_MIN = 16 * MIB;
  private static final long INDEX_BYTES_MAX = 96 * MIB;
  private static final long BUFFER_BYTES_MIN = 4 * MIB;

  private static final Supplier<Memory> OF_THIS_PROCESS =
      Suppliers.memoize(() -> new Memory(readLimit(), Runtime.getRuntime().maxMemory()));

  public static Memory ofThisProcess() {
    return OF_THIS_PROCESS.get();
  }

  /** {@code -XX:MaxRAM} is how an operator tells a JVM of a limit that it cannot see. */
  private static long readLimit() {
    long seen =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    try {
      VMOption told =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("MaxRAM");
      return told.getOrigin() == VMOption.Origin.DEFAULT
              || told.getOrigin() == VMOption.Origin.ERGONOMIC
          ? seen
          : Long.parseLong(told.getValue());
    } catch (IllegalArgumentException noSuchFlag) {
      return seen;
    }
  }

  /** What the heap and the JVM itself leave. */
  public long spareBytes() {
    return Math.max(0, limitBytes - heapBytes - JVM_BYTES);
  }

  /** For RocksDB's cache and write buffers. */
  public long indexBytes() {
    return Math.max(INDEX_BYTES_MIN, Math.min(INDEX_BYTES_MAX, spareBytes() / 4));
  }

  /** Direct memory for the requests that are not yet served, and as much again for replies. */
  public long bufferBytes() {
    return Math.min(heapBytes / 5, Math.max(BUFFER_BYTES_MIN, spareBytes() / 6));
  }

  /** What a broker under load takes, if its indexes have this much. */
  public long neededWith(long indexBytes) {
    return heapBytes + JVM_BYTES + indexBytes + 2 * bufferBytes();
  }
}
