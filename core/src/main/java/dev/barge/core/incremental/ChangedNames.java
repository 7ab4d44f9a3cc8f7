package dev.barge.core.incremental;

import dev.barge.core.names.NameList;
import dev.barge.core.names.Selection;
import dev.barge.store.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The names that a job must look at. When they get too many to hold, the deepest give way to the
 * directories that they are in, and in the end to everything.
 */
final class ChangedNames {
  static final int MAX_NAMES = 100_000;

  /** Follows a directory that is wanted without its contents. No file can have this name. */
  private static final String ITSELF = "/.";

  private final int maxNames;
  private Set<String> names = new HashSet<>();
  private int maxDepth = Integer.MAX_VALUE;

  ChangedNames(int maxNames) {
    this.maxNames = maxNames;
  }

  /** Adds a file, or a directory with all that is in it, or anything that {@link #all} gave. */
  void add(String name) {
    names.add(cut(name));
    while (names.size() > maxNames) {
      maxDepth = names.stream().mapToInt(Names::depth).max().orElseThrow();
      names = names.stream().map(this::cut).collect(Collectors.toCollection(HashSet::new));
    }
  }

  /** The target's own directory is always looked at. */
  void addDirectoryAlone(String name) {
    if (!name.isEmpty()) {
      add(name + ITSELF);
    }
  }

  private String cut(String name) {
    int end = -1;
    for (int depth = 0; depth < maxDepth; depth++) {
      end = name.indexOf('/', end + 1);
      if (end < 0) {
        return name;
      }
    }
    return name.substring(0, Math.max(0, end));
  }

  boolean isEverything() {
    return names.contains("");
  }

  Set<String> all() {
    return names;
  }

  /** Those that are wanted with all that is in them. */
  List<String> trees() {
    return names.stream().filter(name -> !name.endsWith(ITSELF)).toList();
  }

  /** The names, and the directories on the way to them, which may have come or gone with them. */
  Selection selection() {
    NameList trees = NameList.of(trees());
    // As a directory that holds nothing, the mark is never looked up in a bucket.
    NameList all =
        NameList.of(names.stream().map(name -> name.endsWith(ITSELF) ? name + "/" : name).toList());
    return new Selection() {
      @Override
      public boolean selects(String name) {
        return name.endsWith("/") ? mayContain(name) : trees.selects(name);
      }

      @Override
      public boolean mayContain(String directory) {
        return (directory.endsWith(ITSELF + "/") ? trees : all).mayContain(directory);
      }

      @Override
      public boolean covers(String directory) {
        return trees.selects(directory);
      }

      @Override
      public NameList bound() {
        return all;
      }

      @Override
      public String prefix() {
        return all.prefix();
      }
    };
  }
}
