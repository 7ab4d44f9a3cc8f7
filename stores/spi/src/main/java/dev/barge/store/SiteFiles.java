package dev.barge.store;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Settings kept in the user's Hadoop configuration files and credential providers. */
public interface SiteFiles {
  @Nullable String get(String key) throws StoreException;

  /** Like {@link #get}, but asks the credential providers first. */
  @Nullable String secret(String key) throws StoreException;

  /** Every key in the files. */
  Set<String> keys();

  /** Where a key has this value from. */
  String origin(String key, String value);

  /** Found by {@link ServiceLoader}, so that only jobs that have such files load Hadoop. */
  interface Loader {
    SiteFiles load(Settings settings) throws StoreException;

    /** All that one file of Hadoop's XML sets. Empty if it does not exist. */
    Map<String, String> read(Path file) throws StoreException;

    /** The same, with each {@code ${name}} left as it is. */
    Map<String, String> readAsWritten(Path file) throws StoreException;

    /** The short name under which Hadoop knows the user. It may take a login. */
    String user(Settings settings) throws StoreException;
  }
}
