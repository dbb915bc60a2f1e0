package io.basaltmq.common.lifecycle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps files from all but their owner, whatever the umask. */
public final class OwnerOnly {
  public static final FileAttribute<Set<PosixFilePermission>> FILE = mode("rw-------");
  public static final FileAttribute<Set<PosixFilePermission>> DIRECTORY = mode("rwx------");

  private static final Logger log = LoggerFactory.getLogger(OwnerOnly.class);

  private OwnerOnly() {}

  private static FileAttribute<Set<PosixFilePermission>> mode(String text) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
  }

  /**
   * Takes all rights from the group and the others, if the path exists. A failure is only logged: a
   * volume's mount point is often root's, and what is created inside is closed by itself.
   */
  public static void restrict(Path path) {
    try {
      Set<PosixFilePermission> rights = Files.getPosixFilePermissions(path);
      if (rights.retainAll(DIRECTORY.value())) {
        Files.setPosixFilePermissions(path, rights);
      }
    } catch (NoSuchFileException absent) {
      log.debug("{} does not exist", path);
    } catch (IOException e) {
      log.warn("{} cannot be closed to other users: {}", path, e.toString());
    }
  }
}
