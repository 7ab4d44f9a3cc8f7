package dev.barge.acceptance;

import java.io.IOException;

/** A site with real directories and permissions. Modes are in octal. */
abstract class FileSite extends Site {
  abstract String mode(String name) throws IOException;

  abstract void setMode(String name, String mode) throws IOException;
}
