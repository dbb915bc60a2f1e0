package io.basaltmq.testkit;

import static java.util.Objects.requireNonNull;

import io.basaltmq.testkit.inside.Servers;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** Sees the JDK, the broker and the broker's libraries, and nothing of the test's class path. */
final class HiddenClasses extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** One for the JVM, so that only the first start loads classes and native code. */
  static final HiddenClasses LOADER = new HiddenClasses();

  private static final String ROOT = "BASALT-INF/";

  private final ClassLoader host = requireNonNull(HiddenClasses.class.getClassLoader());

  private HiddenClasses() {
    super("basaltmq", getPlatformClassLoader());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.equals(Servers.class.getName())) {
      return Servers.class;
    }
    String root = name.startsWith(Servers.class.getPackageName()) ? "" : ROOT;
    try (InputStream file = host.getResourceAsStream(root + name.replace('.', '/') + ".class")) {
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = file.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  @Override
  protected @Nullable URL findResource(String name) {
    return host.getResource(ROOT + name);
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    return host.getResources(ROOT + name);
  }
}
