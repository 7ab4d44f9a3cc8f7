package dev.barge.core.list;

import dev.barge.core.names.NameList;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds a few names without listing the directories that hold them. A file system is searched a
 * level at a time, which yields the directories on the way and never passes through a link.
 */
final class NameLookups implements Cursor {
  private final TaskGroup tasks;
  private final Tree tree;
  private final NameList names;
  private final Function<Tree, Cursor> walker;
  private final boolean realDirectories;
  private final List<Lookup> lookups = new ArrayList<>();

  /** By name. */
  private final Map<String, Entry> found = new TreeMap<>(Names::compare);

  private boolean started;
  private @Nullable Cursor items;

  private record Lookup(Entry directory, Future<List<Entry>> entries) {}

  NameLookups(TaskGroup tasks, Tree tree, NameList names, Function<Tree, Cursor> walker) {
    this.tasks = tasks;
    this.tree = tree;
    this.names = names;
    this.walker = walker;
    this.realDirectories = tree.store().traits().realDirectories();
  }

  @Override
  public void start() {
    if (!started) {
      started = true;
      if (!tree.name().isEmpty()) {
        found.put(tree.name(), tree.root());
      }
      lookInto(tree.root());
    }
  }

  @Override
  public @Nullable Item next() throws StoreException {
    if (items == null) {
      start();
      // The list grows as directories are found.
      for (int i = 0; i < lookups.size(); i++) {
        collect(lookups.get(i));
      }
      List<Tree> parts = new ArrayList<>();
      String unlisted = null;
      for (Map.Entry<String, Entry> named : found.entrySet()) {
        String name = named.getKey();
        if (unlisted == null || !name.startsWith(unlisted)) {
          parts.add(tree.part(named.getValue()));
          unlisted = name.endsWith("/") && named.getValue().problem() != null ? name : null;
        }
      }
      items = new MergedCursor(parts, this::open);
    }
    return items.next();
  }

  private Cursor open(Tree part) {
    return names.selects(part.name()) ? walker.apply(part) : part.rootAlone();
  }

  private void lookInto(Entry directory) {
    String directoryName = tree.nameOf(directory.path());
    Set<String> wanted = new LinkedHashSet<>();
    for (String name : names.below(directoryName)) {
      int slash = realDirectories ? name.indexOf('/', directoryName.length()) : -1;
      String step = slash < 0 ? name : name.substring(0, slash);
      // "a//b" leads nowhere, and a name inside a listed directory is found when that is walked.
      if (!step.equals(directoryName) && !names.selects(Names.parent(step)) && isOfInterest(step)) {
        wanted.add(step);
      }
    }
    for (String name : wanted) {
      lookups.add(new Lookup(directory, tasks.lookUp(() -> entriesNamed(name))));
    }
  }

  private boolean isOfInterest(String name) {
    return tree.selection().selects(name) || tree.selection().mayContain(Names.asDirectory(name));
  }

  private List<Entry> entriesNamed(String name) throws StoreException {
    Entry entry = tree.lookUp(name, tasks);
    if (entry == null) {
      return List.of();
    }
    // A bucket can hold both an object and a directory of one name.
    Entry directory =
        !realDirectories && entry.isFile() && tree.canList()
            ? tree.lookUp(name + "/", tasks)
            : null;
    return directory == null ? List.of(entry) : List.of(entry, directory);
  }

  private void collect(Lookup lookup) throws StoreException {
    List<Entry> entries;
    try {
      entries = Threads.await(lookup.entries());
    } catch (StoreException e) {
      String path = lookup.directory().path();
      if (path.equals(tree.root().path())) {
        throw e;
      }
      // The name may be a directory's, so nothing around it may pass for absent.
      found.put(tree.nameOf(path), DirectoryWalk.unlisted(path, e));
      return;
    }
    for (Entry entry : entries) {
      String name = tree.nameOf(entry.path());
      found.put(name, entry);
      if (realDirectories && entry.isDirectory() && !names.selects(name)) {
        lookInto(entry);
      }
    }
  }

  @Override
  public void close() {
    lookups.forEach(lookup -> lookup.entries().cancel(false));
    if (items != null) {
      items.close();
    }
  }
}
