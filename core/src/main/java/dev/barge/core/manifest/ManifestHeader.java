package dev.barge.core.manifest;

import dev.barge.core.names.Selection;
import dev.barge.core.select.Filter;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What a manifest says of the tree as a whole.
 *
 * @param target the directory that it was made of
 * @param filters the job's rules, by option
 * @param names the top-level files and directories that it covers, if it covers only those
 */
public record ManifestHeader(
    String target, Map<String, List<String>> filters, Covers covers, List<String> names) {

  /** Which files of the target, among those that pass the filters, must be in the manifest. */
  public enum Covers {
    ALL,
    NAMES,
    /** Globs or a list chose the files, so others say nothing. */
    SOME;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The names that the manifest is about, or more where that cannot be told. */
  public Selection selection() throws StoreException {
    Selection filter = Filter.ofNameRules(filters).inTarget();
    return covers == Covers.NAMES
        ? Selection.union(Set.copyOf(names), List.of()).and(filter)
        : filter;
  }
}
