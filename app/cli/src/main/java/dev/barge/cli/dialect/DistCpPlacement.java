package dev.barge.cli.dialect;

import dev.barge.core.list.Stores;
import dev.barge.store.Attribute;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Where DistCp puts things, which depends on what the target is at the time. */
record DistCpPlacement(List<HadoopPaths.Found> sources, Stores.Lookup target, ParsedOptions words) {
  /** Whether the target is, or is to be, a directory. */
  boolean isIntoDirectory() {
    Entry existing = target.entry();
    return !isOneFile() || (existing != null && existing.isDirectory());
  }

  private boolean isOneFile() {
    return sources.size() == 1 && !sources.get(0).isDirectory();
  }

  boolean isOneDirectory() {
    return sources.size() == 1 && sources.get(0).isDirectory();
  }

  boolean takesContents() {
    return words.has("update") || words.has("overwrite");
  }

  /** Whether the same command, run again, would find the target there and copy below it. */
  boolean nestsNextTime() {
    return isOneDirectory()
        && target.entry() == null
        && !takesContents()
        && !isRoot(sources.get(0))
        && !words.has("atomic");
  }

  private static boolean isRoot(HadoopPaths.Found source) {
    return source.entry().path().isEmpty();
  }

  Set<Attribute> inEveryStore() {
    Set<Attribute> kept = new HashSet<>(target.store().traits().preservable());
    sources.forEach(source -> kept.retainAll(source.store().traits().preservable()));
    return kept;
  }

  void addTo(NativeCommand command, boolean preserves, boolean deletes) throws StoreException {
    Entry existing = target.entry();
    if (existing != null && !existing.isDirectory() && !isOneFile()) {
      throw StoreException.invalid(
          target.location().toString(),
          "is a file, and so can take only one file. Name a directory.");
    }
    if (existing != null && words.has("atomic")) {
      throw StoreException.invalid(
          target.location().toString(),
          "exists, and -atomic makes a new target. Choose another, or leave out -atomic.");
    }
    if (sources.stream().noneMatch(HadoopPaths.Found::isDirectory)) {
      command.flagIf(deletes, "--contents");
    } else if (takesContents()) {
      if (preserves && words.has("updateRoot") && sources.size() > 1) {
        throw words.invalid(
            "updateRoot", "needs one source, whose attributes the target is to have.");
      }
      // With --contents, the target stands for no source, and so keeps its own attributes.
      command.flagIf(sources.size() > 1 || (preserves && !words.has("updateRoot")), "--contents");
    } else if (isOneDirectory()) {
      command.flagIf(existing != null && !isRoot(sources.get(0)), "--into");
    }
  }
}
