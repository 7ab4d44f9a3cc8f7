package dev.barge.core.incremental;

import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.FileIndex;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file system that ignores case answers a look-up under any spelling, so a copy that is wanted
 * under one would pass for surplus under another. Only a listing has the true names.
 */
record CaseCheck(TaskGroup tasks, Placement placement) {
  private static final int MAX_SAMPLES = 3;

  /** Why these names must not be looked up one by one, or null. */
  @Nullable String obstacle(ChangedNames changed, FileIndex copies) throws StoreException {
    if (!placement.target().traits().realDirectories() || changed.all().isEmpty()) {
      return null;
    }
    Map<String, String> byFolded = new HashMap<>();
    for (String tree : changed.trees()) {
      String name = Names.withoutSlash(tree);
      String other = byFolded.put(Names.folded(name), name);
      if (other != null && !other.equals(name)) {
        return "the target's file system may take " + other + " and " + name + " for one name.";
      }
    }
    // One of two such names can come alone, carried from an earlier run.
    return ignoresCase(copies) ? "the target's file system ignores case." : null;
  }

  private boolean ignoresCase(FileIndex copies) throws StoreException {
    for (String name : copies.namesWithLetters(MAX_SAMPLES)) {
      Entry copy = lookUp(name);
      if (copy != null) {
        String lower = name.toLowerCase(Locale.ROOT);
        Entry twin = lookUp(lower.equals(name) ? name.toUpperCase(Locale.ROOT) : lower);
        return twin != null && twin.version().equals(copy.version());
      }
    }
    return false;
  }

  private @Nullable Entry lookUp(String name) throws StoreException {
    return tasks.statIfPossible(placement.target(), placement.directory() + name);
  }
}
