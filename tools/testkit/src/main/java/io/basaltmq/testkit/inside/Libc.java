package io.basaltmq.testkit.inside;

import java.io.File;
import java.lang.reflect.Field;
import org.rocksdb.util.Environment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * To learn if the C library is musl, RocksDB starts a shell, which leaves one thread in a test's
 * JVM for 60 s. The launcher prevents that with a variable, but a test has no launcher.
 */
final class Libc {
  private static final Logger log = LoggerFactory.getLogger(Libc.class);

  private Libc() {}

  /** A JVM cannot set a variable of the environment for itself. */
  static void tellRocksDb() {
    String[] loaders = new File("/lib").list((directory, name) -> name.startsWith("ld-musl-"));
    if (loaders != null && loaders.length == 0 && System.getenv("ROCKSDB_MUSL_LIBC") == null) {
      try {
        Field isMusl = Environment.class.getDeclaredField("MUSL_LIBC");
        isMusl.setAccessible(true);
        isMusl.set(null, false);
      } catch (ReflectiveOperationException e) {
        log.debug("RocksDB will find out for itself: {}", e.toString());
      }
    }
  }
}
