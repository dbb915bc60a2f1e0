package io.basaltmq.store.file.log;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;

/** Gives a mapping back at once. Left to the collector, a deleted segment keeps its disk space. */
final class Unmapper {
  private static final MethodHandle INVOKE_CLEANER = findCleaner();

  private Unmapper() {}

  /** Any later use of the buffer crashes the JVM. */
  static void unmap(MappedByteBuffer mapping) {
    try {
      INVOKE_CLEANER.invoke(mapping);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot unmap a segment", e);
    }
  }

  private static MethodHandle findCleaner() {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      var instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return MethodHandles.publicLookup()
          .findVirtual(unsafe, "invokeCleaner", MethodType.methodType(void.class, ByteBuffer.class))
          .bindTo(instance.get(null));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JVM cannot unmap files", e);
    }
  }
}
