package dev.barge.core.plan;

import dev.barge.core.escape.EscapedStore;
import dev.barge.core.escape.Escapes;
import dev.barge.core.execute.Directory;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.Progress;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.IndexRow;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks the source and the target side by side, and turns each source item into a step. */
public final class Planner implements AutoCloseable {
  public static final String SUCCESS_MARKER = "_SUCCESS";
  private static final Set<String> COMMIT_LOGS = Set.of("_delta_log/", "_spark_metadata/");

  private final Placement placement;
  private final Coverage coverage;
  private final FileIndex.Reader known;
  private final Watcher watcher;
  private final Consumer<Item> passedOver;
  private final Store store;
  private final Lookahead sources;
  private final Lookahead counterparts;
  private final TargetView target;
  private final Progress progress;
  private final Sink sink;
  private final Directory root;
  private final Deque<Visit> visits = new ArrayDeque<>();

  /** Where steps go. */
  public interface Sink {
    /** Takes a step from the planner, which it may hold up. */
    void accept(Step step) throws StoreException;

    /** Takes steps that were held back, from any thread and without waiting. */
    void release(List<Step> steps);

    /** Hears of each source directory, before any step in it. One not selected may get none. */
    default void entered(Item source, Directory directory) throws StoreException {}

    /** Hears of each file that gets a step, before it leaves that file's directory. */
    default void chose(Item file) throws StoreException {}
  }

  /** A directory that the planner is inside. */
  private static final class Visit {
    final Directory directory;

    /** The table whose commit log this directory is or is in. */
    final @Nullable Directory table;

    /** Why nothing can be put in it. */
    final @Nullable StoreException blocked;

    /** What must be deleted before anything can be put in it. */
    @Nullable Obstacle obstacle;

    /** The source's item for it, if it is to be created even when nothing goes in it. */
    @Nullable Item wanted;

    Visit(Directory directory, @Nullable Directory table, @Nullable StoreException blocked) {
      this.directory = directory;
      this.table = table;
      this.blocked = blocked;
    }
  }

  public Planner(
      Placement placement,
      Coverage coverage,
      Cursor sources,
      Cursor counterparts,
      FileIndex.Reader known,
      Progress progress,
      Watcher watcher,
      Consumer<Item> passedOver,
      Sink sink) {
    this.passedOver = passedOver;
    this.placement = placement;
    this.coverage = coverage;
    this.known = known;
    this.watcher = watcher;
    this.store = placement.target();
    this.progress = progress;
    this.sink = sink;
    this.sources = new Lookahead(sources);
    this.counterparts = new Lookahead(counterparts);
    this.target = new TargetView(this.counterparts, this::passInTarget);
    this.root = newDirectory(null, "", placement.access(), placement.existing());
  }

  /** The directory of the table whose commit log has this name in it, or null. */
  public static @Nullable String tableOf(String name) {
    String table = null;
    for (String at = name; !at.isEmpty(); at = Names.parent(at)) {
      table = COMMIT_LOGS.contains(Names.last(at)) ? Names.parent(at) : table;
    }
    return table;
  }

  /** Waits for the first entries of both sides, to fail before anything is written. */
  public Directory prepare() throws StoreException {
    Item first = sources.peek();
    if (first != null && first.name().isEmpty() && first.entry().isDirectory()) {
      root.markedBy(first);
    }
    counterparts.peek();
    return root;
  }

  /** Emits every step. If this throws, the markers of unfinished directories never run. */
  public void run() throws StoreException {
    visits.push(new Visit(root, null, null));
    if (placement.mirrorsDirectory()) {
      Tree tree = placement.sources().get(0);
      pair(new Item("", tree.root(), tree.store(), true), visits.getFirst());
    }
    Item first = sources.peek();
    boolean empty = first == null && !coverage.unseen().isIn("");
    if ((empty || (first != null && first.name().isEmpty())) && !root.path().isEmpty()) {
      doubtUnlessMarked(root);
    }
    if (placement.mirrorsDirectory() && (empty || needsPrivateMarker(root))) {
      makeDirectory(root, root);
    }
    for (Item item = sources.next(); item != null; item = sources.next()) {
      while (!item.name().startsWith(visits.getFirst().directory.name())) {
        leave();
      }
      if (item.name().isEmpty() && item.entry().isDirectory()) {
        makeDirectory(root, root);
      } else if (coverage.takesFromSource(item)) {
        plan(item, enterParentsOf(item));
      } else {
        passedOver.accept(item);
        enterParentsOf(item);
        if (!coverage.ownsTarget()) {
          target.passUnknown(item.name());
        }
        known.stopPruning();
      }
    }
    while (visits.size() > 1) {
      leave();
    }
    progress.sourceListed();
    finish(root);
    target.drain();
    known.finish();
  }

  private void passInTarget(Item item) throws StoreException {
    if (TargetView.isUnlisted(item)) {
      // Other users' trash and lost+found are closed by design, and hold nothing to delete.
      if (!coverage.sparesInTarget(item)) {
        progress.targetDirectoryUnlisted();
        unlisted(item);
      }
      return;
    }
    boolean isDirectory = item.entry().isDirectory() || item.isFolderMarker();
    if (coverage.coversInTarget(item)) {
      if (!isDirectory) {
        progress.foundOnlyInTarget();
        known.markOrphan(item.name());
      }
      watcher.onlyInTarget(item);
    } else if (!isDirectory) {
      // Its row stays, since a manifest of the target may want the checksum.
      known.at(item.name());
    }
  }

  private void unlisted(Item directory) {
    known.stopPruning();
    watcher.unlisted(directory);
  }

  private Visit enterParentsOf(Item item) throws StoreException {
    String name = item.name();
    // The last components can differ, as by a codec's suffix.
    String path = Names.parent(item.entry().path());
    int length = Names.parent(name).length();
    while (visits.getFirst().directory.name().length() < length) {
      int end = name.indexOf('/', visits.getFirst().directory.name().length()) + 1;
      String parent = name.substring(0, end);
      Entry unlisted = Entry.directory(path.substring(0, path.length() - length + end), 0, null);
      pair(new Item(parent, unlisted, item.store(), false), enter(parent, null));
    }
    return visits.getFirst();
  }

  private void pair(Item source, Visit visit) throws StoreException {
    if (visit.blocked == null) {
      visit.directory.standsFor(source);
      sink.entered(source, visit.directory);
    }
  }

  private Visit enter(String name, @Nullable Access access) throws StoreException {
    Visit outer = visits.getFirst();
    Entry existing = target.directory(name);
    StoreException blocked = outer.blocked;
    Obstacle obstacle = outer.obstacle;
    Item inTheWay = target.obstacleTo(name);
    if (blocked == null && inTheWay != null) {
      StoreException conflict = StoreException.notADirectory(inTheWay.uri());
      obstacle = toBeCleared(inTheWay.entry().path(), conflict);
      blocked = obstacle == null ? conflict : null;
    } else if (blocked == null && existing != null && existing.problem() != null) {
      blocked = new StoreException(Kind.FAILED, store.uri(existing.path()), existing.problem());
    }
    Directory table = outer.table;
    if (table == null && COMMIT_LOGS.contains(Names.last(name))) {
      table = outer.directory;
    }
    Visit visit = new Visit(newDirectory(outer.directory, name, access, existing), table, blocked);
    doubtUnlessMarked(visit.directory);
    if (obstacle != null) {
      visit.obstacle = obstacle;
      obstacle.hold(visit.directory);
    }
    visits.push(visit);
    return visit;
  }

  /** In a bucket, a directory with no marker goes with the last of its keys. */
  private void doubtUnlessMarked(Directory directory) throws StoreException {
    if ((watcher.deletesInTarget() || coverage.filter().marksDirectories())
        && !store.traits().realDirectories()
        && target.at(directory.name()) == null) {
      directory.mayVanish();
    }
  }

  private @Nullable Obstacle toBeCleared(String path, StoreException conflict) {
    Obstacle obstacle = new Obstacle(path, conflict);
    return watcher.willClear(obstacle) ? obstacle : null;
  }

  private Directory newDirectory(
      @Nullable Directory parent, String name, @Nullable Access access, @Nullable Entry existing) {
    return new Directory(
        parent,
        name,
        placement.directory() + name,
        access,
        existing,
        store.traits().realDirectories(),
        sink::release);
  }

  private void leave() throws StoreException {
    Visit visit = visits.getFirst();
    if (visit.wanted != null && visit.blocked != null) {
      fail(visit.wanted, visit.blocked, visit);
    } else if (visit.wanted != null
        && !visit.directory.exists()
        && !coverage.unseen().isIn(visit.directory.name())) {
      makeDirectory(visit.directory, visit.directory);
    }
    finish(visits.pop().directory);
  }

  private void finish(Directory directory) throws StoreException {
    if (watcher.deletesInTarget() && directory.hasSuccessMarker()) {
      target.passRestOf(directory.name());
      watcher.beforeSuccessMarker(directory);
    }
    directory.finished(true);
  }

  private void plan(Item item, Visit visit) throws StoreException {
    Entry entry = item.entry();
    if (entry.problem() != null) {
      target.passUnknown(item.name());
      known.stopPruning();
      if (TargetView.isUnlisted(item)) {
        unlisted(item);
      }
      fail(item, new StoreException(Kind.FAILED, item.uri(), entry.problem()), visit);
    } else if (entry.isDirectory()) {
      planDirectory(item, visit);
    } else if (item.isFolderMarker() && store.traits().realDirectories()) {
      planFolderMarker(item, visit);
    } else {
      planFile(item, visit);
    }
  }

  private void planDirectory(Item item, Visit outer) throws StoreException {
    // A bucket may have the key "/" though it has none that is empty.
    StoreException illegal =
        item.name().equals("/") && illegalName(item, "/") == null
            ? null
            : illegalName(item, Names.withoutSlash(item.name()));
    Visit visit = enter(item.name(), item.entry().access());
    visit.directory.markedBy(item);
    if (illegal == null) {
      pair(item, visit);
    }
    if (!item.selected()) {
      return;
    }
    watcher.sourceDirectory(item);
    outer.wanted = item.store().traits().realDirectories() ? null : outer.wanted;
    if (illegal != null) {
      fail(item, illegal, visit);
    } else if (visit.blocked == null && (needsPrivateMarker(visit.directory) || marksAll())) {
      makeDirectory(visit.directory, visit.directory);
    } else {
      visit.wanted = item;
    }
  }

  private boolean marksAll() {
    return coverage.filter().marksDirectories() && !store.traits().realDirectories();
  }

  /** Only a marker can bring a private directory back from a bucket as private. */
  private boolean needsPrivateMarker(Directory directory) {
    return !store.traits().realDirectories() && directory.turnsPrivate();
  }

  private void planFolderMarker(Item item, Visit visit) throws StoreException {
    String name =
        item.name().substring(0, item.name().length() - Entry.FOLDER_MARKER_SUFFIX.length());
    StoreException problem = visit.blocked != null ? visit.blocked : illegalName(item, name);
    if (problem != null) {
      fail(item, problem, visit);
      return;
    }
    watcher.sourceDirectory(item);
    // The marker sorts after the directory's contents, so the target has been read past it.
    Directory marked = newDirectory(visit.directory, name + "/", null, null);
    makeDirectory(marked, marked);
    marked.finished(true);
  }

  private void planFile(Item item, Visit visit) throws StoreException {
    String name = item.name();
    String path = placement.directory() + name;
    Entry existing = target.at(name);
    IndexRow remembered = known.at(name);
    Item below = store.traits().directoriesTakeNames() ? sources.directoryNamed(name) : null;
    // Some tools mark a directory with an empty object of the same name.
    if (below != null && item.entry().size() == 0 && existing == null) {
      watcher.sourceDirectory(item);
      return;
    }
    StoreException problem = visit.blocked != null ? visit.blocked : illegalName(item, name);
    if (problem == null) {
      problem = conflict(item, below, existing, path);
    }
    Obstacle obstacle = visit.obstacle;
    // Between buckets, a key and keys below it are both meant if the source has both.
    if (problem == null
        && existing == null
        && target.hasDirectoryNamed(name)
        && sources.directoryNamed(name) == null) {
      StoreException conflict = StoreException.isADirectory(store.uri(path));
      obstacle = toBeCleared(path + "/", conflict);
      problem = obstacle == null ? conflict : null;
    }
    if (problem != null) {
      fail(item, problem, visit);
      return;
    }
    // A bucket's own marker is copied; otherwise a directory that has files needs none.
    if (item.store().traits().realDirectories()) {
      visit.wanted = null;
    }
    progress.foundFile(item.entry().size());
    sink.chose(item);
    Directory directory = visit.directory;
    Step.CopyFile step =
        new Step.CopyFile(
            item,
            path,
            existing,
            remembered,
            System.nanoTime(),
            directory,
            Objects.requireNonNullElse(visit.table, directory));
    if (visit.table != null) {
      visit.table.holdCommitLog(step);
    } else if (name.length() == directory.name().length() + SUCCESS_MARKER.length()
        && name.endsWith(SUCCESS_MARKER)) {
      directory.holdSuccessMarker(step);
    } else {
      emit(step, obstacle);
    }
  }

  private @Nullable StoreException conflict(
      Item item, @Nullable Item below, @Nullable Entry existing, String path) {
    if (below != null) {
      return new StoreException(
          Kind.CONFLICT,
          item.uri(),
          below.uri()
              + " needs this name for a directory, and a file system cannot have both. Rename one.");
    }
    if (existing != null && existing.problem() != null) {
      return new StoreException(
          Kind.CONFLICT,
          store.uri(path),
          "is a link or special file, and is not replaced. Move it away.");
    }
    return null;
  }

  private @Nullable StoreException illegalName(Item item, String name) {
    String directory = placement.directory();
    // No escape stands for the slash at the end of an object's key, which a file would lose.
    boolean endsInSlash = item.entry().isFile() && item.entry().path().endsWith("/");
    String problem =
        endsInSlash
            ? EscapedStore.problemAsStored(store, directory, name)
            : store.nameProblem(directory, name);
    if (problem == null) {
      return null;
    }
    boolean escapes =
        !endsInSlash && new Escapes(store::nameProblem).problem(directory, name) == null;
    return StoreException.invalid(
        item.uri(),
        "the target cannot keep this name: "
            + problem
            + (escapes ? ". Add --escape-names, rename it" : ". Rename it")
            + ", or --exclude it.");
  }

  private void makeDirectory(Directory directory, Directory owner) throws StoreException {
    if (!directory.exists()) {
      emit(new Step.MakeDirectory(directory, owner), visits.getFirst().obstacle);
    }
  }

  private void fail(Item item, StoreException reason, Visit visit) throws StoreException {
    progress.foundFile(item.entry().size());
    emit(Step.Fail.of(item, reason, visit.directory), null);
  }

  private void emit(Step step, @Nullable Obstacle obstacle) throws StoreException {
    step.owner().expect();
    Step now = obstacle == null ? step : obstacle.hold(step);
    if (now != null) {
      sink.accept(now);
    }
  }

  @Override
  public void close() {
    sources.close();
    counterparts.close();
  }
}
