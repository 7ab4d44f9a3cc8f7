package dev.barge.core.plan;

import dev.barge.core.attributes.DirectoryAccess;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Restart;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.Progress;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The one walk over the source, the target and the index, side by side. It finds what each has
 * under every name, has a policy turn that into a step, and gives the step to an executor.
 */
public final class Diff {
  private final DiffInput sides;
  private final Placement placement;
  private final Store store;
  private final Lookahead sources;
  private final TargetView target;
  private final Coverage coverage;
  private final RecordedState recorded;
  private final Policy policy;
  private final StepExecutor executor;
  private final Restart restart;

  /** The directories that the walk is in, the innermost first. */
  private final Deque<DirectoryMatch> open = new ArrayDeque<>();

  public Diff(
      DiffInput sides,
      Coverage coverage,
      RecordedState recorded,
      Policy policy,
      StepExecutor executor,
      Restart restart) {
    this.sides = sides;
    this.placement = sides.placement();
    this.store = placement.target();
    this.sources = sides.sources();
    this.target = new TargetView(sides.targets(), this::onlyInTarget);
    this.coverage = coverage;
    this.recorded = recorded;
    this.policy = policy;
    this.executor = executor;
    this.restart = restart;
  }

  /** Emits every step, unless a restart is requested on the way. */
  public void run(Progress progress) throws StoreException {
    enterRoot();
    for (Item item = sources.next();
        item != null && !restart.isRequested();
        item = sources.next()) {
      while (!item.name().startsWith(open.getFirst().name())) {
        target.passRestOf(open.pop().name());
      }
      enterParentsOf(item);
      visit(item);
    }
    if (!restart.isRequested()) {
      progress.sourceListed();
      target.drain(restart);
    }
    if (!restart.isRequested()) {
      recorded.index().finish();
      executor.finish();
    }
  }

  private void emit(Step step) throws StoreException {
    if (!restart.isRequested()) {
      executor.accept(step);
    }
  }

  private void visit(Item item) throws StoreException {

    if (!coverage.takesFromSource(item)) {
      if (!coverage.ownsTarget()) {
        target.passUnknown(item.name());
      }
      recorded.index().stopPruning();
      emit(new Step.PassOver(item));
    } else if (item.entry().problem() != null) {
      target.passUnknown(item.name());
      recorded.index().stopPruning();
      emit(new Step.Fail(item, item.failure()));
    } else if (item.entry().isDirectory()) {
      Item following = sources.peek();
      enter(
          item,
          item.store().traits().realDirectories() ? null : item,
          following == null || !following.name().startsWith(item.name()));
    } else {
      emit(policy.file(match(item)));
    }
  }

  private void enterRoot() throws StoreException {
    Item marker = sides.rootMarker();
    Item first = sources.peek();
    boolean empty = first == null && !coverage.unseen().isIn("");

    boolean mayVanish =
        (empty || (first != null && first.name().isEmpty()))
            && !placement.directory().isEmpty()
            && !store.traits().realDirectories()
            && target.at("") == null;
    if (marker != null) {
      sources.next();
    }
    push(
        new DirectoryMatch(
            "",
            placement.top(),
            marker,
            placement.existing(),
            mayVanish,
            DirectoryAccess.OPEN.enter(placement.access(), placement.existing(), store),
            null,
            empty));
  }

  /** A bucket lists no directory that has no marker, and a list of names none at all. */
  private void enterParentsOf(Item item) throws StoreException {
    String name = item.name();
    int length = Names.parent(name).length();
    while (open.getFirst().name().length() < length) {
      // The last components can differ, as by a codec's suffix.
      String path = Names.parent(item.entry().path());
      int end = name.indexOf('/', open.getFirst().name().length()) + 1;
      Entry implied = Entry.directory(path.substring(0, path.length() - length + end), 0, null);
      enter(new Item(name.substring(0, end), implied, item.store(), false), null, false);
    }
  }

  private void enter(Item source, @Nullable Item marker, boolean empty) throws StoreException {
    String name = source.name();
    DirectoryMatch outer = open.getFirst();
    Entry existing = target.directory(name);
    Item inTheWay = target.obstacleTo(name);
    Obstacle own = null;
    if (inTheWay != null) {
      own =
          new Obstacle(inTheWay.entry().path(), StoreException.notADirectory(inTheWay.uri()), true);
    } else if (existing != null && existing.problem() != null) {
      own =
          new Obstacle(
              existing.path(),
              StoreException.failed(store.uri(existing.path()), existing.problem()),
              false);
    }
    push(
        new DirectoryMatch(
            name,
            source,
            marker,
            existing,
            !store.traits().realDirectories() && target.at(name) == null,
            outer.access().enter(source.entry().access(), existing, store),
            obstacleIn(outer, own),
            empty));
  }

  private static @Nullable Obstacle obstacleIn(DirectoryMatch directory, @Nullable Obstacle own) {
    Obstacle outer = directory.obstacle();
    return own == null || (outer != null && !outer.removable()) ? outer : own;
  }

  private void push(DirectoryMatch directory) throws StoreException {
    open.push(directory);
    emit(policy.directory(directory));
  }

  private FileMatch match(Item source) throws StoreException {
    String name = source.name();
    DirectoryMatch directory = open.getFirst();
    // Such a marker stands for a directory, so it has neither a copy nor a row.
    boolean isMarker = source.isFolderMarker() && store.traits().realDirectories();
    Entry existing = isMarker ? null : target.at(name);
    Obstacle own = null;
    // Between buckets, a key and keys below it are both meant if the source has both.
    if (!isMarker
        && existing == null
        && target.hasDirectoryNamed(name)
        && sources.directoryNamed(name) == null) {
      String path = placement.directory() + name;
      own = new Obstacle(path + "/", StoreException.isADirectory(store.uri(path)), true);
    }
    // The listing of the target may have ended early, and so not have claimed its rows.
    if (restart.isRequested()) {
      recorded.index().stopPruning();
    }
    FileMatch match =
        new FileMatch(
            source,
            existing,
            isMarker ? null : recorded.index().at(name),
            sides.transforms().of(source),
            directory.access().parentAccess(),
            store.traits().has(Flag.DIRECTORIES_TAKE_NAMES) ? sources.directoryNamed(name) : null,
            obstacleIn(directory, own),
            existing != null && recorded.notes().differs(existing),
            false);
    return existing != null
            && match.mayBeStale()
            && recorded.moved().holds(existing.path(), match.row())
        ? match.over(existing, match.suspect(), true)
        : match;
  }

  private void onlyInTarget(Item item) throws StoreException {
    if (restart.isRequested()) {
      return;
    }
    boolean isFile = item.isLeaf();
    if (item.isUnlisted()) {
      // Other users' trash and lost+found are closed by design, and hold nothing to delete.
      if (!coverage.sparesInTarget(item)) {
        recorded.index().stopPruning();
        emit(new Step.Unlisted(item));
      }
    } else if (coverage.coversInTarget(item)) {
      if (isFile) {
        recorded.index().markOrphan(item.name());
      }
      emit(policy.onlyInTarget(item));
    } else if (isFile) {
      // Its row stays, since a manifest of the target may want the checksum.
      recorded.index().at(item.name());
    }
  }
}
