package dev.barge.core.cluster;

import dev.barge.core.run.Threads;
import dev.barge.store.StoreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which worker does what. A task that is slow is recalled, and goes to another only when
 * the first has let go of it or is lost. If only the client saw the connection break, the lost
 * worker may go on until its lease lapses, so tasks must bear running twice at once.
 */
final class Dispatcher {
  static final int MAX_LOSSES = 4;
  private static final long MIN_SHARE = 32 << 20;
  private static final int MIN_HELD = 2;
  private static final int LOOKED_AT_FOR_NEARNESS = 128;

  /** After the first worker, work is kept back this long for those that are still starting. */
  private static final long ARRIVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final int wanted;
  private final LongSupplier clockNanos;
  private final Consumer<Runnable> results;
  private final Deque<Errand<?>> queue = new ArrayDeque<>();
  private final List<Seat> seats = new ArrayList<>();

  private final Set<String> untidy = new HashSet<>();
  private final Stragglers stragglers = new Stragglers(seats);
  private long unfinishedCost;
  private long firstArrivalNanos;
  private int arrivals;

  private boolean stopping;

  /** {@code results} is given what follows each errand, once. */
  Dispatcher(int wanted, LongSupplier clockNanos, Consumer<Runnable> results) {
    this.wanted = wanted;
    this.clockNanos = clockNanos;
    this.results = results;
  }

  synchronized void submit(Errand<?> errand) {
    unfinishedCost += errand.cost;
    queue.addLast(errand);
    deal();
  }

  synchronized void came(Seat seat) {
    if (arrivals++ == 0) {
      firstArrivalNanos = clockNanos.getAsLong();
    }
    seats.add(seat);
    deal();
  }

  synchronized void pulsed(Seat seat, Message.Pulse pulse) {
    seat.limit = pulse.limit();
    pulse
        .sent()
        .forEach(
            (id, total) -> {
              Errand<?> errand = seat.held.get(id);
              if (errand != null) {
                errand.sentSoFar(total);
              }
            });
  }

  synchronized void done(Seat seat, Message.Done done) {
    Errand<?> errand = seat.release(done.id());
    if (errand == null) {
      return;
    }
    errand.sentSoFar(done.sent());
    StoreException failure = done.failure();
    if (failure == null) {
      stragglers.finished(seat, errand, clockNanos.getAsLong());
      if (errand.failedOn != null && !errand.failedOn.equals(seat)) {
        errand.failedOn.faults++;
      }
      end(
          errand,
          errand.succeeding(
              Objects.requireNonNull(done.result()),
              done.times().stream().map(part -> part.by(seat.name)).toList()));
    } else if (failure.kind() == StoreException.Kind.CANCELLED) {
      takeBack(errand);
    } else if (errand.failedOn == null && wanted > 1 && mayBeTheNodes(failure)) {
      errand.failedOn = seat;
      takeBack(errand);
    } else {
      end(errand, errand.failing(failure.adding("This was on " + seat.name + ".")));
    }
    deal();
  }

  /** One node may lack a route, a role or a mount that the others have. */
  private static boolean mayBeTheNodes(StoreException failure) {
    return switch (failure.kind()) {
      case CHANGED, CONFLICT, PRECONDITION_FAILED, LOST -> false;
      default -> true;
    };
  }

  private void takeBack(Errand<?> errand) {
    noteWorkFiles(errand);
    queue.addFirst(errand);
  }

  private void noteWorkFiles(Errand<?> stopped) {
    String directory = stopped.task.workDirectoryUri();
    if (directory != null) {
      untidy.add(directory);
    }
  }

  /** Returns how many tasks the worker had. */
  synchronized int lost(Seat seat, String cause) {
    seats.remove(seat);
    List<Errand<?>> orphans = new ArrayList<>(seat.held.values());
    // Each goes to the front of the queue, so this keeps their order.
    Collections.reverse(orphans);
    for (Errand<?> errand : orphans) {
      seat.release(errand.id);
      if (errand.countLoss(clockNanos.getAsLong()) < MAX_LOSSES) {
        takeBack(errand);
      } else {
        noteWorkFiles(errand);
        end(errand, errand.failing(tooManyLosses(errand, cause)));
      }
    }
    deal();
    return orphans.size();
  }

  private static StoreException tooManyLosses(Errand<?> errand, String lastCause) {
    return new StoreException(
        StoreException.Kind.UNAVAILABLE,
        errand.task.uri(),
        "%d workers were lost while they had it; the last %s. See their logs, and try more --worker-memory."
            .formatted(MAX_LOSSES, lastCause));
  }

  private void end(Errand<?> errand, Runnable next) {
    unfinishedCost -= errand.cost;
    results.accept(next);
  }

  /** Fails what waits and all that comes later, and recalls what is running. */
  synchronized void stop() {
    stopping = true;
    for (Seat seat : seats) {
      seat.held.values().forEach(errand -> seat.recall(errand, clockNanos.getAsLong()));
    }
    deal();
  }

  private void deal() {
    while (!queue.isEmpty()) {
      if (stopping) {
        Errand<?> errand = queue.removeFirst();
        end(errand, errand.failing(Threads.cancelled()));
        continue;
      }
      Seat seat = seatFor(queue.getFirst());
      if (seat == null) {
        return;
      }
      seat.give(takeFor(seat), clockNanos.getAsLong());
    }
  }

  /**
   * Of the workers with room, the least busy near one, or else the least busy. None holds more than
   * half its share of what is left, so that all end together.
   */
  private @Nullable Seat seatFor(Errand<?> errand) {
    boolean arriving = clockNanos.getAsLong() - firstArrivalNanos < ARRIVAL_NANOS;
    int sharers = Math.max(seats.size(), arriving ? wanted : 1);
    long share = Math.max(MIN_SHARE, unfinishedCost / (2L * sharers));
    Predicate<Seat> fit = fitFor(errand, arriving && arrivals < wanted);
    Seat best = null;
    boolean bestIsNear = false;
    for (Seat seat : seats) {
      if (fit.test(seat) && hasRoom(seat, share)) {
        boolean near = seat.isNear(errand);
        if (best == null || (near != bestIsNear ? near : seat.heldCost < best.heldCost)) {
          best = seat;
          bestIsNear = near;
        }
      }
    }
    return best;
  }

  private static boolean hasRoom(Seat seat, long share) {
    int count = seat.held.size();
    return count < seat.window() && (count < MIN_HELD || seat.heldCost < share);
  }

  /** Which workers may have the errand. None is ruled out unless a better one is there or due. */
  private Predicate<Seat> fitFor(Errand<?> errand, boolean moreAreDue) {
    int heldBySound = 0;
    boolean anySound = false;
    boolean anyOnAnotherHost = moreAreDue;
    for (Seat seat : seats) {
      if (seat.isSound()) {
        anySound = true;
        anyOnAnotherHost |= !seat.sharesHostWith(errand.failedOn);
        heldBySound += seat.held.size();
      }
    }
    Predicate<Seat> fit = seat -> true;
    if (anySound) {
      // One that lags helps only while the others have more than a round of work ahead.
      boolean useLagging = queue.size() > Math.max(MIN_HELD, heldBySound) && errand.recalls == 0;
      fit = useLagging ? seat -> !seat.isBarred() : Seat::isSound;
    }
    return anyOnAnotherHost ? fit.and(seat -> !seat.sharesHostWith(errand.failedOn)) : fit;
  }

  private Errand<?> takeFor(Seat seat) {
    if (!queue.getFirst().hosts.isEmpty()) {
      Iterator<Errand<?>> waiting = queue.iterator();
      for (int i = 0; i < LOOKED_AT_FOR_NEARNESS && waiting.hasNext(); i++) {
        Errand<?> errand = waiting.next();
        if (seat.isNear(errand) && errand.failedOn == null) {
          waiting.remove();
          return errand;
        }
      }
    }
    return queue.removeFirst();
  }

  /** Call it now and then. */
  synchronized void review() {
    deal();
    if (!stopping) {
      stragglers.recallLate(clockNanos.getAsLong());
    }
  }

  synchronized boolean ignoresRecall(Seat seat) {
    return Stragglers.ignoresRecall(seat, clockNanos.getAsLong());
  }

  synchronized boolean hasWork() {
    return unfinishedCost > 0;
  }

  /** How many tasks the workers can hold together. */
  synchronized int capacity() {
    return seats.stream().mapToInt(Seat::window).sum();
  }

  synchronized int workers() {
    return seats.size();
  }

  synchronized Set<String> takeUntidyDirectories() {
    Set<String> taken = Set.copyOf(untidy);
    untidy.clear();
    return taken;
  }
}
