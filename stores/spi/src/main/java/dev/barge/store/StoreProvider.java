package dev.barge.store;

import java.util.List;

/**
 * Opens the stores of one protocol. Name the class in the services file {@code
 * META-INF/services/dev.barge.store.StoreProvider}. It is loaded at every start, unless its line
 * ends in a comment such as {@code # only for har: fs.barge.unpack.har}, which lists all the
 * schemes that it has or claims, each with a colon, and the settings with which it may claim any
 * other.
 */
public interface StoreProvider {
  List<String> schemes();

  /** Whether this provider opens the location, whatever its scheme. It must say no quickly. */
  default boolean claims(Location location, Settings settings) throws StoreException {
    return false;
  }

  /** Whether this provider is tried for the schemes that none has. */
  default boolean triesOtherSchemes() {
    return false;
  }

  /** Whether this provider's stores show what other providers' hold, and so claim before them. */
  default boolean wrapsOthers() {
    return false;
  }

  Store open(Location location, Settings settings) throws StoreException;
}
