package io.basaltmq.store.rocksdb.db;

import io.basaltmq.common.lifecycle.Platform;
import io.basaltmq.common.lifecycle.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads RocksDB's native library, or says what this system lacks for it. */
final class NativeLibrary {
  private static final Logger log = LoggerFactory.getLogger(NativeLibrary.class);

  private static final Pattern OLD_LIBRARY = Pattern.compile("(GLIBCXX|CXXABI|GLIBC)_[\\d.]+");
  private static final Pattern ABSENT_LIBRARY =
      Pattern.compile(
          "(lib(?!rocksdb)[\\w+-]+\\.so[\\d.]*): (cannot open shared object file|No such file)");
  private static final Pattern OTHER_PLATFORM =
      Pattern.compile("not found inside JAR|wrong ELF class|Possible cause: |Exec format error");
  private static final Pattern NOT_EXECUTABLE =
      Pattern.compile("failed to map segment|Operation not permitted|Permission denied");

  private NativeLibrary() {}

  static void load(Path directory) throws IOException {
    Platform.check();
    try {
      loadFrom(directory);
      RocksDB.loadLibrary();
    } catch (UnsatisfiedLinkError | RuntimeException e) {
      String problem =
          e.getCause() == null ? String.valueOf(e.getMessage()) : e + ": " + e.getCause();
      throw new StartupException(explain(problem, directory), e);
    }
  }

  private static void loadFrom(Path directory) throws IOException {
    try {
      NativeLibraryLoader.getInstance()
          .loadLibrary(Files.createDirectories(directory).toAbsolutePath().toString());
    } catch (UnsatisfiedLinkError e) {
      log.warn("Cannot run RocksDB from {}, so trying java.io.tmpdir: {}", directory, e.toString());
    }
  }

  /** {@code problem} is in the words of the system's loader, or of RocksDB's. */
  static String explain(String problem, Path directory) {
    Matcher old = OLD_LIBRARY.matcher(problem);
    Matcher absent = ABSENT_LIBRARY.matcher(problem);
    String cause;
    if (old.find()) {
      cause =
          "needs %s, and this system's %s is older. Use a newer system or container image"
              .formatted(old.group(), old.group(1).equals("GLIBC") ? "glibc" : "libstdc++");
    } else if (absent.find()) {
      cause = "needs %s, which this system lacks. Install it".formatted(absent.group(1));
    } else if (OTHER_PLATFORM.matcher(problem).find()) {
      cause =
          "is not included for %s on %s"
              .formatted(System.getProperty("os.name"), System.getProperty("os.arch"));
    } else if (NOT_EXECUTABLE.matcher(problem).find()) {
      cause =
          "loads neither from %s nor from java.io.tmpdir. One of them must be writable, and not mounted noexec"
              .formatted(directory);
    } else {
      cause = "does not load";
    }
    return "RocksDB's native library %s: %s".formatted(cause, problem);
  }
}
