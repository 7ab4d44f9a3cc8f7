package dev.barge.core.delete;

import dev.barge.core.list.Tree;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.write.Destination;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Mounts;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Proves that a source and a target do not overlap, whatever names they go by: puts a file in the
 * target, and looks for it wherever it would show from the source's side.
 */
public final class OverlapProbe {
  private final Destination target;
  private final TaskGroup tasks;
  private final Placement placement;
  private final Consumer<String> beforeWritingIn;
  private final Consumer<String> notices;
  private boolean allRemoved = true;

  private record Spot(Store store, String directory) {}

  public OverlapProbe(
      Destination target,
      Placement placement,
      Consumer<String> beforeWritingIn,
      Consumer<String> notices) {
    this.target = target;
    this.tasks = target.tasks();
    this.placement = placement;
    this.beforeWritingIn = beforeWritingIn;
    this.notices = notices;
  }

  /** Returns whether every file that it wrote is gone again. */
  public boolean run() throws StoreException {
    List<Tree> sources = new ArrayList<>();
    for (Tree source : placement.sources()) {
      for (Store.Place real : realPlaces(source.store(), source.root().path())) {
        Entry root = source.root().at(real.path());
        sources.add(new Tree(real.store(), root, source.name(), source.selection()));
      }
    }
    for (Store.Place real : realPlaces(target.store(), placement.directory())) {
      allRemoved &=
          new OverlapProbe(
                  target.in(real.store()),
                  new Placement(real.store(), real.path(), null, sources, List.of(), false, ""),
                  // The journal knows only paths of the target as it was named.
                  real.store().equals(target.store()) ? beforeWritingIn : directory -> {},
                  notices)
              .probeTarget();
    }
    return allRemoved;
  }

  private List<Store.Place> realPlaces(Store store, String path) throws StoreException {
    return tasks.call(store.uri(path), attempt -> Mounts.realPlaces(store, path));
  }

  private boolean probeTarget() throws StoreException {
    String directory = tasks.nearestDirectory(target.store(), placement.directory());
    for (Spot closed : probe(directory, spots(directory))) {
      probeFromBelow(closed);
    }
    return allRemoved;
  }

  /**
   * A directory above a source is closed to the source's user, and so may be the target. Then the
   * target has the way down from it, and a probe at its end shows in the source itself.
   */
  private void probeFromBelow(Spot closed) throws StoreException {
    for (Tree source : placement.sources()) {
      String root = source.root().path();
      if (source.root().isFile() && source.store().equals(closed.store())) {
        refuseTwin(source);
      }
      if (source.store().equals(closed.store())
          && source.root().isDirectory()
          && root.startsWith(closed.directory())
          && !root.equals(closed.directory())) {
        String twin = placement.directory() + root.substring(closed.directory().length());
        Entry found = tasks.statIfPossible(target.store(), twin);
        if (found != null && found.isDirectory()) {
          probe(twin, List.of(new Spot(source.store(), root)));
        }
      }
    }
  }

  /** Where no probe can be seen beside a file, a target that looks just like it may be it. */
  private void refuseTwin(Tree file) throws StoreException {
    String path = placement.directory() + file.name();
    Entry twin = tasks.statFile(target.store(), path);
    if (twin != null
        && Recheck.isSame(file.root(), twin)
        && twin.modifiedMillis() / 1000 == file.root().modifiedMillis() / 1000) {
      throw StoreException.invalid(
          target.store().uri(path),
          "may be the source "
              + file.uri()
              + " itself, and nothing may be listed there to rule that out. Use cp, or allow listing.");
    }
  }

  /** Fails if a file in the directory shows in one of the spots. Returns those that are closed. */
  private List<Spot> probe(String directory, Collection<Spot> spots) throws StoreException {
    Store store = target.store();
    beforeWritingIn.accept(directory);
    // One name for all runs, so that each removes what a killed one left.
    String probe = Names.workFile(directory, target.owner(), 0);
    NewFile file = new NewFile(probe, 0, Attributes.of(null), target.owner(), false);
    try {
      tasks.perform(store.uri(probe), attempt -> store.write(file, Payload.EMPTY));
    } catch (StoreException e) {
      throw e.adding("A file must be written here to prove that the target is not the source.");
    }
    try {
      return lookFor(probe, spots);
    } finally {
      remove(probe);
    }
  }

  private List<Spot> lookFor(String probe, Collection<Spot> spots) throws StoreException {
    Map<Spot, Future<Boolean>> looks = new LinkedHashMap<>();
    for (Spot spot : spots) {
      Store store = spot.store();
      String path = spot.directory() + Names.last(probe);
      // An overlap under one name is judged by the names, and some are harmless.
      boolean judged = store.identity().equals(target.store().identity()) && path.equals(probe);
      if (!judged && store.nameProblem("", path) == null) {
        looks.put(spot, tasks.lookUp(() -> tasks.stat(store, path) != null));
      }
    }
    List<Spot> closed = new ArrayList<>();
    for (Map.Entry<Spot, Future<Boolean>> look : looks.entrySet()) {
      Spot spot = look.getKey();
      boolean seen = false;
      try {
        seen = Threads.await(look.getValue());
      } catch (StoreException e) {
        if (e.kind() == StoreException.Kind.DENIED) {
          closed.add(spot);
        } else if (e.kind() != StoreException.Kind.NOT_FOUND
            && e.kind() != StoreException.Kind.CONFLICT
            && (!e.isAnswer() || mayBeThere(spot))) {
          throw e;
        }
      }
      if (seen) {
        throw StoreException.invalid(
            target.store().uri(Names.parent(probe)),
            "is the same place as %s, so the source and the target overlap. Choose another target."
                .formatted(spot.store().uri(spot.directory())));
      }
    }
    return closed;
  }

  /** False if a file blocks the path, which each store reports with another error. */
  private boolean mayBeThere(Spot spot) throws StoreException {
    for (String above = spot.directory(); !above.isEmpty(); above = Names.parent(above)) {
      try {
        Entry found = tasks.stat(spot.store(), Names.withoutSlash(above));
        return (found != null && found.isDirectory()) || !spot.store().traits().realDirectories();
      } catch (StoreException e) {
        e.throwUnlessAnswer();
      }
    }
    return true;
  }

  private Set<Spot> spots(String probed) {
    Set<Spot> spots = new LinkedHashSet<>();
    for (Tree source : placement.sources()) {
      places(source.root(), probed).forEach(place -> spots.add(new Spot(source.store(), place)));
    }
    return spots;
  }

  /** The source's directories that could be the probed one. */
  private Set<String> places(Entry source, String probed) {
    boolean probedIsTarget = probed.equals(placement.directory());
    if (!source.isDirectory()) {
      return probedIsTarget ? Set.of(Names.parent(source.path())) : Set.of();
    }
    Set<String> places = new HashSet<>();
    for (String above = probed; ; above = Names.parent(above)) {
      places.add(source.path() + probed.substring(above.length()));
      if (above.isEmpty()) {
        break;
      }
    }
    for (String above = source.path();
        probedIsTarget && !above.isEmpty();
        above = Names.parent(above)) {
      places.add(Names.parent(above));
    }
    return places;
  }

  private void remove(String probe) {
    String uri = target.store().uri(probe);
    try {
      tasks.retrier().cleanUp(uri, attempt -> target.store().delete(probe));
    } catch (StoreException e) {
      allRemoved = false;
      notices.accept("The empty file " + uri + " could not be removed: " + e.reason());
    }
  }
}
