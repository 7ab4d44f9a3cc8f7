package dev.barge.core.names;

import dev.barge.store.Names;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * Literal names, each with all that is in it. A name that ends in a slash is a directory's, any
 * other may be a file's or a directory's, and the empty name stands for everything.
 */
public final class NameList implements Selection {
  private final List<String> sorted;
  private final boolean mustExist;

  private NameList(List<String> sorted, boolean mustExist) {
    this.sorted = sorted;
    this.mustExist = mustExist;
  }

  public static NameList of(Collection<String> names) {
    return new NameList(names.stream().sorted(Names::compare).distinct().toList(), false);
  }

  /** The same names, for a side on which each that is missing is a failure. */
  public NameList mustExist() {
    return new NameList(sorted, true);
  }

  int size() {
    return sorted.size();
  }

  /** The names that start with the directory's, in order. */
  public List<String> below(String directory) {
    if (directory.isEmpty()) {
      return sorted;
    }
    // '0' follows the slash.
    return sorted.subList(position(directory), position(Names.withoutSlash(directory) + '0'));
  }

  private int position(String name) {
    int found = search(name);
    return found < 0 ? -found - 1 : found;
  }

  private int search(String name) {
    return Collections.binarySearch(sorted, name, Names::compare);
  }

  private boolean has(String name) {
    return search(name) >= 0;
  }

  @Override
  public boolean selects(String name) {
    if (has(name) || (!sorted.isEmpty() && sorted.get(0).isEmpty())) {
      return true;
    }
    for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
      if (has(name.substring(0, slash)) || has(name.substring(0, slash + 1))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean mayContain(String directory) {
    return !below(directory).isEmpty() || selects(directory);
  }

  @Override
  public String prefix() {
    // With one more character, a directory's name is in that directory.
    return sorted.isEmpty()
        ? ""
        : Names.commonDirectory(sorted.get(0) + "x", sorted.get(sorted.size() - 1));
  }

  @Override
  public NameList bound() {
    return this;
  }

  @Override
  public List<String> required() {
    return mustExist ? sorted : List.of();
  }
}
