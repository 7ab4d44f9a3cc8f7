package dev.barge.shim;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Tells whose a local file is. Whoever can replace code that the user runs can act as the user. */
public final class Owner {
  private static final Integer ROOT = 0;

  private final Object uid;

  private Owner(Object uid) {
    this.uid = uid;
  }

  /** By a file of its making, since Java tells only the user's name, and there may be none. */
  public static Owner ofThisProcess() throws IOException {
    Path probe = Files.createTempFile("barge-", null);
    try {
      return new Owner(uid(probe));
    } catch (UnsupportedOperationException e) {
      throw new IOException("jobs on a cluster cannot be started from Windows", e);
    } finally {
      Files.delete(probe);
    }
  }

  /** Of a link, both the link and what it leads to. */
  public boolean owns(Path path) throws IOException {
    return uid.equals(uid(path)) && uid.equals(uid(path.toRealPath()));
  }

  /** The same, but either may also be root's. */
  boolean trusts(Path path) throws IOException {
    return isThisOrRoot(uid(path)) && isThisOrRoot(uid(path.toRealPath()));
  }

  private boolean isThisOrRoot(Object other) {
    return other.equals(uid) || other.equals(ROOT);
  }

  private static Object uid(Path path) throws IOException {
    return Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS);
  }
}
