package dev.barge.core.names;

/** The files that are in no directory. */
public final class TopLevel implements Selection {
  @Override
  public boolean selects(String name) {
    return name.indexOf('/') < 0;
  }

  @Override
  public boolean mayContain(String directory) {
    return directory.isEmpty();
  }

  @Override
  public boolean topLevelOnly() {
    return true;
  }
}
