package dev.barge.testkit.store;

import java.io.IOException;

/** A site with real directories and permissions. Modes are in octal. */
public abstract class FileSite extends Site {
  public abstract String mode(String name) throws IOException;

  public abstract void setMode(String name, String mode) throws IOException;
}
