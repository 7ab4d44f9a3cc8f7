package dev.barge.core.lock;

import dev.barge.core.list.Lister;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.Fact;
import dev.barge.core.state.Ledger;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreAction;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One job's locks on its target. A job writes its own before it looks for others' in the
 * directories above each file that it acts on, so of two jobs that meet, at least one sees the
 * other. Nothing is written in a source: moves that go in a circle each lock the next one's.
 */
public final class Locks implements AutoCloseable {
  private static final String SETTING = "fs.barge.merge.lease.seconds";
  private static final int USUAL_SECONDS = 60;
  private static final long WATCHDOG_MILLIS = 250;

  /** A lock in the target that a job has not removed. */
  private static final Fact<Boolean> LOCK = Fact.flag("LOCK");

  private final TaskGroup tasks;
  private final Store target;
  private final Ledger ledger;
  private final long seconds;

  private final OtherLocks otherLocks;
  private final OtherLocks inSources;
  private final Map<Role, Lease> held = new ConcurrentHashMap<>();
  private final Set<Entry> dead = new HashSet<>();
  private int lapsesSeen;
  private @Nullable StoreAction due;
  private volatile @Nullable Thread watchdog;

  /** Leave to delete, which ends if a lock lapses. */
  public interface Clearance {
    Clearance UNLOCKED = uri -> {};

    /** Call it just before each request that deletes. */
    void require(String uri) throws StoreException;
  }

  /** Takes none yet. */
  public Locks(
      TaskGroup tasks,
      Lister lister,
      Store target,
      Ledger ledger,
      Settings settings,
      Consumer<String> notices)
      throws StoreException {
    this.tasks = tasks;
    this.target = target;
    this.ledger = ledger;

    this.otherLocks = new OtherLocks(tasks, lister, notices);
    this.inSources = new OtherLocks(tasks, lister, notices);
    Settings.Value given = settings.find(List.of(SETTING));
    if (given != null && !given.text().matches("[1-9]\\d{0,2}")) {
      throw StoreException.invalid(SETTING, "must be a whole number from 1 to 999.");
    }
    this.seconds = given == null ? USUAL_SECONDS : Long.parseLong(given.text());
  }

  public static boolean isOf(Role role, Entry listed) {
    LockFile lock = LockFile.of(listed);
    return lock != null && lock.role() == role;
  }

  /** Removes the locks that the ledger's killed jobs left, and returns how many there were. */
  public int removeLeftovers() {
    Set<String> left = new HashSet<>();
    ledger.journal().forEach(LOCK, (path, unused) -> left.add(path));
    // A damaged ledger may name anything.
    left.removeIf(path -> !path.contains(Names.LOCKS + ledger.owner()) || isHeld(path));
    left.forEach(this::removeOwn);
    return left.size();
  }

  /**
   * Locks a directory, which is created if need be. Does nothing if the role is held.
   *
   * @param names those in the directory that the job keeps to; empty for all
   * @param deletedFrom the sources of a move
   * @throws StoreException if another job that is still going is in the way
   */
  public synchronized void take(
      Role role, String directory, List<String> names, Map<Store, List<String>> deletedFrom)
      throws StoreException {
    // A job that has stepped back for a dead one starts over.
    while (!held.containsKey(role)) {
      String path = directory + Names.LOCKS + LockFile.name(ledger.owner(), seconds, role, names);
      Lease lease = new Lease(tasks, target, path, ledger.owner(), seconds);
      ledger.journal().put(LOCK, path, true);
      held.put(role, lease);
      lease.begin();
      forgetSearches();
      outlast(target, otherLocks.over(target, List.of(directory)), role::excludes, role);
      outlastInSources(deletedFrom, role);
      if (role == Role.MERGE && held.containsKey(role)) {
        watchdog = Threads.every(WATCHDOG_MILLIS, "lease", this::stopIfLapsed);
      }
    }
  }

  private void forgetSearches() {
    otherLocks.forgetSearches();
    inSources.forgetSearches();
  }

  private void outlastInSources(Map<Store, List<String>> paths, @Nullable Role taking)
      throws StoreException {
    for (Map.Entry<Store, List<String>> source : paths.entrySet()) {
      Store store = source.getKey();
      outlast(store, inSources.over(store, source.getValue()), Role.MOVE::equals, taking);
    }
  }

  private boolean excludes(Role other) {
    return held.keySet().stream().anyMatch(role -> role.excludes(other));
  }

  /**
   * Fails if a job that is in the way holds one of these locks, which a listing of the target
   * showed. Returns whether it met any such, whose job has then ended.
   */
  public synchronized boolean outlast(List<Entry> listed) throws StoreException {
    return outlast(target, OtherLocks.among(listed), this::excludes, null);
  }

  /** {@code taking} is the role that the job has not yet acted in, and so can still give up. */
  private boolean outlast(
      Store store, List<LockFile> locks, Predicate<Role> isInTheWay, @Nullable Role taking)
      throws StoreException {
    List<LockFile> others = new ArrayList<>();
    for (LockFile listed : locks) {
      LockFile lock = isHeld(listed.entry().path()) ? null : otherLocks.current(store, listed);
      if (lock != null && !dead.contains(lock.entry())) {
        others.add(lock);
      }
    }
    long listedNanos = System.nanoTime();
    // Its ledger lets only one of an owner's jobs run at a time.
    Set<String> deadOwners = new HashSet<>(Set.of(ledger.owner()));
    for (LockFile lock : others) {
      if (!deadOwners.contains(lock.owner())
          && (isLongDead(store, lock)
              || (isInTheWay.test(lock.role()) && expires(store, lock, listedNanos, taking)))) {
        deadOwners.add(lock.owner());
      }
    }
    for (LockFile lock : others) {
      if (deadOwners.contains(lock.owner())) {
        dead.add(lock.entry());
        otherLocks.remove(store, lock.entry().path(), lock.owner());
      }
    }
    return others.stream().map(LockFile::role).anyMatch(isInTheWay);
  }

  /** By its name, since the source may lead to the same directory by another path. */
  private boolean isHeld(String path) {
    return held.values().stream()
        .anyMatch(lease -> Names.last(lease.path()).equals(Names.last(path)));
  }

  /** By the store's own clock, which this job's lock shows. */
  private boolean isLongDead(Store store, LockFile lock) throws StoreException {
    Lease own = held.values().stream().findAny().orElse(null);
    Entry now =
        own != null && store.identity().equals(target.identity())
            ? tasks.statFile(target, own.path())
            : null;
    return now != null
        && now.modifiedMillis() - lock.entry().modifiedMillis()
            > TimeUnit.SECONDS.toMillis(2 * lock.seconds() + 1);
  }

  /** False if the lock goes by itself. Fails if its job lives. */
  private boolean expires(Store store, LockFile lock, long listedNanos, @Nullable Role taking)
      throws StoreException {
    // Two jobs that start together each see the other. One steps back, so that the other can go on.
    // A mirror always does, since it would otherwise delete what the move has relied on.
    boolean isMirror = taking == Role.MIRROR || held.containsKey(Role.MIRROR);
    boolean yields =
        (isMirror && lock.role() == Role.MOVE)
            || (taking != null
                && lock.role() != Role.MIRROR
                && ledger.owner().compareTo(lock.owner()) > 0);
    if (taking != null && yields) {
      release(taking);
    }
    OtherLocks.Fate fate = otherLocks.watch(store, lock, listedNanos);
    if (fate == OtherLocks.Fate.RENEWED || (fate == OtherLocks.Fate.REMOVED && yields)) {
      throw StoreException.conflict(store.uri(lock.directory()), lock.role().objection());
    }
    return fate == OtherLocks.Fate.LAPSED;
  }

  /** Has a lock taken before the first delete, so that a job that deletes nothing pays nothing. */
  public synchronized void beforeDeleting(StoreAction taking) {
    due = taking;
  }

  /**
   * Makes sure that no other job relies on these files, or deletes what this one relies on. If one
   * does, this job is stopped.
   *
   * @param targetPaths what a mirror is about to delete, or the copies that a move relies on
   * @param sourcePaths what a move is about to delete
   */
  public synchronized Clearance clear(
      Collection<String> targetPaths, Map<Store, List<String>> sourcePaths) throws StoreException {
    if (targetPaths.isEmpty() || (held.isEmpty() && due == null)) {
      return Clearance.UNLOCKED;
    }
    try {
      if (due != null) {
        due.run();
      }
      for (Lease lease : held.values()) {
        if (lease.isLapsed()) {
          lease.renew();
        }
      }
      int lapses = lapses();
      if (lapses != lapsesSeen) {
        // Others may have come meanwhile, and have taken this job for dead.
        lapsesSeen = lapses;
        for (Lease lease : held.values()) {
          lease.awaitListed();
        }
        forgetSearches();
      }
      outlast(target, otherLocks.over(target, targetPaths), this::excludes, null);
      outlastInSources(sourcePaths, null);
      return uri -> {
        if (lapses() != lapses) {
          throw StoreException.failed(uri, lapse("is not deleted, since the job's lock"));
        }
      };
    } catch (StoreException e) {
      if (!tasks.isCancelled()) {
        tasks.abort(e);
      }
      throw Threads.cancelled();
    }
  }

  private int lapses() {
    return held.values().stream().mapToInt(Lease::lapses).sum();
  }

  /**
   * Stops a job that merges, with its writes that wait to be retried, before another can take over.
   * Call it before each write too, since the process may have been suspended.
   */
  public void stopIfLapsed() {
    Lease lease = held.get(Role.MERGE);
    if (lease != null && lease.lapses() > 0 && !tasks.isCancelled()) {
      String reason = lapse("the job was stopped, since this lock");
      tasks.abort(StoreException.unavailable(target.uri(lease.path()), reason));
    }
  }

  private String lapse(String start) {
    return "%s could not be renewed in time. Run again to resume; -D %s allows more than %d s."
        .formatted(start, SETTING, seconds);
  }

  public synchronized void release(Role role) {
    Thread watching = watchdog;
    if (role == Role.MERGE && watching != null) {
      watching.interrupt();
    }
    Lease lease = held.remove(role);
    if (lease != null) {
      lease.end();
      removeOwn(lease.path());
    }
  }

  private void removeOwn(String path) {
    if (otherLocks.remove(target, path, ledger.owner())) {
      ledger.journal().forget(LOCK, path);
    }
  }

  @Override
  public void close() {
    List.copyOf(held.keySet()).forEach(this::release);
  }
}
