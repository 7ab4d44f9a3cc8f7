package dev.barge.core.placement;

import dev.barge.core.list.DeniedAccess;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Restart;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Stores.Lookup;
import dev.barge.core.list.Stores.Source;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.select.Filter;
import dev.barge.core.select.MisplacedGlobs;
import dev.barge.store.Attribute;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Providers;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Traits.Flag;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Works out a job's {@link Placement}, and refuses a job that has none. Writes nothing.
 *
 * @param namesWillDo files that are named need no right to list on either side
 */
public record Placer(
    TaskGroup tasks,
    Lister lister,
    Stores sourceStores,
    Stores targetStores,
    Filter filter,
    Set<Attribute> preserved,
    boolean namesWillDo) {
  /** With more sources than this, one listing of the target is cheaper than a look-up for each. */
  private static final int MAX_TARGET_LOOKUPS = 32;

  public Placement place(
      List<Location> sourceLocations, Location targetLocation, boolean into, boolean contents)
      throws StoreException {
    Providers.ofScheme(targetLocation.scheme());
    Future<Lookup> lookingUp = tasks.lookUp(() -> targetStores.lookUp(targetLocation));
    List<Source> sources = findSources(sourceLocations);
    Lookup target = awaitTarget(lookingUp, targetLocation, sources);
    Source first = sources.get(0);
    boolean alone = sources.size() == 1 && !into && first.glob() == null;
    refuseUnfitFilter(sources, alone, contents);
    List<MisplacedGlobs.Side> sides = new ArrayList<>();
    for (Source source : sources) {
      boolean keepsName = !alone && !contents && source.glob() == null;
      sides.add(new MisplacedGlobs.Side(source.store(), source.root().path(), keepsName));
    }
    sides.add(new MisplacedGlobs.Side(target.store(), target.path(), false));
    new MisplacedGlobs(tasks, sides).refuse(filter);
    Entry existing = target.entry();
    boolean isDirectory = existing != null && existing.isDirectory();
    Placement placement;
    if (alone
        && !contents
        && first.root().isFile()
        && (!isDirectory || (isUnlisted(target) && !target.path().isEmpty()))
        && !targetLocation.endsInSlash()) {
      placement = asFile(first, target);
    } else if (existing != null && !isDirectory) {
      throw StoreException.notADirectory(targetLocation.toString());
    } else {
      placement =
          inDirectory(sources, target, contents, alone && !contents && first.root().isDirectory());
    }
    if (existing == null) {
      refuseObjectAbove(target.store(), placement.directory());
    }
    try {
      new OverlapCheck(placement, sourceStores).run();
    } catch (UncheckedIOException e) {
      throw Selection.refusal(e);
    }
    refuseEmptyGlobsAndCollisions(sources, placement);
    return placement;
  }

  /** Some servers accept a key below an object, and then lose one of the two. */
  private void refuseObjectAbove(Store store, String directory) throws StoreException {
    if (store.traits().realDirectories() || !store.traits().has(Flag.DIRECTORIES_TAKE_NAMES)) {
      return;
    }
    List<String> keys = new ArrayList<>();
    for (String above = directory; !above.isEmpty(); above = Names.parent(above)) {
      keys.add(Names.withoutSlash(above));
    }
    for (Entry object : tasks.lookUpAll(keys, key -> fileIfTold(store, key))) {
      throw StoreException.notADirectory(store.uri(object.path()));
    }
  }

  private List<Source> findSources(List<Location> locations) throws StoreException {
    try {
      return sourceStores.findAll(locations);
    } catch (StoreException e) {
      if (!e.lacksRight() || !namesWillDo || !filter.listsNames() || locations.size() > 1) {
        throw e;
      }
      Lookup place = sourceStores.assume(locations.get(0));
      return List.of(
          new Source(place.location(), place.store(), Objects.requireNonNull(place.entry()), null));
    }
  }

  private Lookup awaitTarget(Future<Lookup> lookingUp, Location location, List<Source> sources)
      throws StoreException {
    try {
      return Threads.await(lookingUp);
    } catch (StoreException e) {
      boolean named =
          filter.listsNames() || sources.stream().allMatch(source -> source.root().isFile());
      if (!e.lacksRight() || !namesWillDo || !named) {
        throw e;
      }
      return targetStores.assume(location);
    }
  }

  private static boolean isUnlisted(Lookup place) {
    return place.entry() != null && place.entry().isUnlisted();
  }

  private void refuseUnfitFilter(List<Source> sources, boolean alone, boolean contents)
      throws StoreException {
    for (Source source : sources) {
      if (contents && source.glob() != null) {
        throw StoreException.invalid(
            source.location().toString(),
            "is a glob, and --contents takes only files and directories. Name each.");
      }
    }
    if (filter.listsNames() && !(alone && sources.get(0).root().isDirectory())) {
      throw StoreException.invalid(
          "--files-from",
          "needs one source directory, which its names are relative to. Give no file, glob or --into.");
    }
    if (filter.inSource().topLevelOnly()
        && !alone
        && !contents
        && sources.stream()
            .allMatch(source -> source.glob() == null && source.root().isDirectory())) {
      throw StoreException.invalid(
          "--no-recursive",
          "leaves out directories, and every source would be one in the target. Copy each alone, without --into.");
    }
  }

  private Placement asFile(Source source, Lookup target) throws StoreException {
    Store store = target.store();
    String name = Names.last(target.path());
    requireLegalName(target);
    boolean unlisted = isUnlisted(target);
    Entry existing = unlisted ? fileIfTold(store, target.path()) : target.entry();
    String directory = Names.parent(target.path());
    List<Tree> trees = List.of(tree(source, name, Selection.ALL));
    return new Placement(
        store,
        directory,
        store.traits().realDirectories()
            ? directoryOrNull(store, directory)
            : unlisted ? Entry.unlistedDirectory(directory) : null,
        trees,
        existing == null
            ? List.of()
            : List.of(new Tree(store, existing, name, filter.inTarget(trees, store, directory))),
        false,
        source.store().uri(source.root().path()) + " to " + store.uri(target.path()));
  }

  /** Null also if the job may not look. The server is then left to refuse a name that is taken. */
  private @Nullable Entry fileIfTold(Store store, String path) throws StoreException {
    try {
      return tasks.statFile(store, path);
    } catch (StoreException e) {
      if (!e.lacksRight()) {
        throw e;
      }
      return null;
    }
  }

  private Tree tree(Source source, String name, Selection glob) throws StoreException {
    Entry root = DeniedAccess.of(source.store(), source.root(), preserved, tasks);
    return filter.applyTo(new Tree(source.store(), root, name, glob));
  }

  private @Nullable Entry directoryOrNull(Store store, String path) throws StoreException {
    Entry entry = targetStores.stat(store, path);
    return entry != null && entry.isDirectory() ? entry : null;
  }

  private Placement inDirectory(
      List<Source> sources, Lookup target, boolean together, boolean contents)
      throws StoreException {
    requireLegalName(target);
    Store store = target.store();
    String directory = Names.asDirectory(target.path());
    List<Tree> trees = new ArrayList<>();
    Set<String> names = new TreeSet<>();
    List<Selection> globs = new ArrayList<>();
    for (Source source : sources) {
      if (contents || source.glob() != null || (together && source.root().isDirectory())) {
        Selection selection = Objects.requireNonNullElse(source.glob(), Selection.ALL);
        globs.add(selection);
        trees.add(tree(source, "", selection));
      } else {
        String name = ownName(source);
        names.add(name);
        trees.add(tree(source, source.root().isDirectory() ? name + "/" : name, Selection.ALL));
      }
    }
    Entry existing = target.entry();
    Selection inTarget = filter.inTarget(trees, store, directory);
    List<Tree> counterparts;
    if (existing == null) {
      counterparts = List.of();
    } else if (globs.isEmpty()
        && (existing.isUnlisted() || (!together && names.size() <= MAX_TARGET_LOOKUPS))) {
      counterparts = lookUpCounterparts(target, names, inTarget);
    } else {
      Selection wanted = contents || together ? Selection.ALL : Selection.union(names, globs);
      counterparts = List.of(new Tree(store, existing, "", wanted.and(inTarget)));
    }
    return new Placement(
        store,
        directory,
        existing,
        trees,
        counterparts,
        contents,
        together && sources.size() > 1
            ? "the contents of " + sources.size() + " sources together into " + store.uri(directory)
            : describe(sources, trees.get(0), store.uri(directory)));
  }

  private static void requireLegalName(Lookup target) throws StoreException {
    String problem = target.path().isEmpty() ? null : target.store().nameProblem("", target.path());
    // The JVM puts U+FFFD for bytes in an argument that it cannot decode.
    if (problem == null
        && target.entry() == null
        && target.location().path().indexOf('\uFFFD') >= 0) {
      problem = "it is not valid UTF-8";
    }
    if (problem != null) {
      throw StoreException.invalid(
          target.location().toString(), "cannot be the target: " + problem + ".");
    }
  }

  /** The name as typed, which for a link is not the name of what it points to. */
  private String ownName(Source source) throws StoreException {
    String typed = sourceStores.typedName(source.location());
    String name =
        typed.isEmpty() || typed.equals(".") || typed.equals("..")
            ? Names.withoutSlash(Names.last(source.root().path()))
            : typed;
    if (name.isEmpty()) {
      throw StoreException.invalid(
          source.location().toString(), "has no name to keep. Copy it alone, and without --into.");
    }
    return name;
  }

  private List<Tree> lookUpCounterparts(Lookup target, Set<String> names, Selection selection)
      throws StoreException {
    Store store = target.store();
    String directory = Names.asDirectory(target.path());
    return tasks.lookUpAll(
        names.stream().filter(name -> store.nameProblem(directory, name) == null).toList(),
        name -> {
          String path = directory + name;
          Entry entry =
              isUnlisted(target) ? fileIfTold(store, path) : targetStores.stat(store, path);
          return entry == null
              ? null
              : new Tree(store, entry, name + (entry.isDirectory() ? "/" : ""), selection);
        });
  }

  private static String describe(List<Source> sources, Tree first, String target) {
    if (sources.size() > 1) {
      boolean anyGlob = sources.stream().anyMatch(source -> source.glob() != null);
      return "%d sources into %s, each under its own name%s"
          .formatted(
              sources.size(),
              target,
              anyGlob ? " (for a glob, from its last fixed directory)" : "");
    }
    if (sources.get(0).glob() != null) {
      return "what matches "
          + sources.get(0).location()
          + " into "
          + target
          + ", with names relative to "
          + first.uri();
    }
    return first.name().isEmpty()
        ? "the contents of " + first.uri() + " into " + target
        : first.uri() + " to " + target + first.name();
  }

  private void refuseEmptyGlobsAndCollisions(List<Source> sources, Placement placement)
      throws StoreException {
    Set<String> names = new HashSet<>();
    boolean mayCollide = false;
    for (Tree tree : placement.sources()) {
      mayCollide |= tree.name().isEmpty() || !names.add(Names.withoutSlash(tree.name()));
    }
    for (Source source : sources) {
      if (source.glob() != null
          && !lister.hasAny(
              new Tree(source.store(), source.root(), "", source.glob()),
              item -> item.selected() || item.entry().problem() != null)) {
        throw source.matchesNothing();
      }
    }
    if (mayCollide && sources.size() > 1) {
      Restart restart;
      do {
        restart = new Restart();
        try (Lookahead all =
            new Lookahead(lister.restartingBy(restart).open(placement.sources()))) {
          all.requireNoCollision();
        }
      } while (restart.isRequested());
    }
  }
}
