package dev.barge.core.lock;

import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Payload;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import dev.barge.store.Threads;
import dev.barge.store.Traits.Flag;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps one lock file alive by rewriting it, and knows whether others may take it for dead. */
final class Lease {
  private static final int RENEWALS_A_LEASE = 10;
  private static final int MAX_WRITES = 4;
  private static final long POLL_MILLIS = 100;

  private final TaskGroup tasks;
  private final Store store;
  private final String path;
  private final String owner;
  private final long seconds;
  private final CountDownLatch ended = new CountDownLatch(1);
  private @Nullable Thread renewing;
  private long renewedNanos = System.nanoTime();
  private int lapses;

  Lease(TaskGroup tasks, Store store, String path, String owner, long seconds) {
    this.tasks = tasks;
    this.store = store;
    this.path = path;
    this.owner = owner;
    this.seconds = seconds;
  }

  String path() {
    return path;
  }

  void begin() throws StoreException {
    tasks.perform(store.uri(path), attempt -> createDirectory());
    renew();
    renewing = Threads.start("lock", this::keepRenewing);
    awaitListed();
  }

  /** Others find a lock by listing, so where listings lag it holds only once one shows it. */
  void awaitListed() throws StoreException {
    if (!store.traits().has(Flag.LISTS_LATE)) {
      return;
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    Entry written = tasks.statFile(store, path);
    while (written == null || !isListed(written)) {
      if (System.nanoTime() - deadline > 0) {
        throw StoreException.unavailable(
            store.uri(path),
            "other jobs cannot see this lock, since listings still lack it after %s s. Run again later."
                .formatted(seconds));
      }
      Threads.sleep(POLL_MILLIS);
    }
  }

  /** An older version would not do: it is an earlier run's, whose removal has yet to show. */
  private boolean isListed(Entry written) throws StoreException {
    StoreFunction<Entry, Boolean> isIt =
        entry ->
            entry.path().equals(path)
                && (written.isSameAs(entry)
                    || entry.modifiedMillis() / 1000 > written.modifiedMillis() / 1000);
    return tasks.findListed(store.uri(path), store.as(KeyAccess.class).keys(path, ""), isIt)
        != null;
  }

  /** Whoever may use the locked directory must be able to see, add and clear locks, too. */
  private void createDirectory() throws StoreException {
    if (!store.traits().realDirectories()) {
      return;
    }
    String locks = Names.parent(path);
    store.createDirectory(locks, null);
    Entry locked = store.stat(Names.parent(locks));
    Entry made = store.stat(locks);
    Set<Attribute> rights =
        EnumSet.of(Attribute.OWNER, Attribute.GROUP, Attribute.MODE, Attribute.ACL);
    rights.retainAll(store.traits().preservable());
    if (locked == null || made == null || rights.isEmpty()) {
      return;
    }
    Preserved wanted = readable(locked, rights);
    Preserved present = wanted == null ? null : readable(made, rights);
    if (wanted != null && present != null) {
      for (Attribute right : wanted.only(rights).unmetBy(present)) {
        Attributes given = Attributes.only(wanted.only(Set.of(right)));
        // Only a superuser can give a directory away, and it may be another user's already.
        OrNull.ifRefused(() -> AttributeAccess.setAttributes(store, made, given));
      }
    }
  }

  private @Nullable Preserved readable(Entry directory, Set<Attribute> rights)
      throws StoreException {
    return OrNull.ifRefused(() -> AttributeAccess.attributes(store, directory, rights).preserved());
  }

  void renew() throws StoreException {
    Retrier.Action renewal =
        attempt -> {
          long startNanos = System.nanoTime();
          // Behind the copies, it could wait for longer than the lease.
          tasks.traffic().ahead(this::write);
          renewed(startNanos);
        };
    tasks.perform(store.uri(path), renewal);
  }

  private Receipt write() throws StoreException {
    Payload content = Payload.of((UUID.randomUUID() + "\n").getBytes(StandardCharsets.US_ASCII));
    NewFile file =
        new NewFile(path, content.length(), Attributes.of(null), owner, /* durable= */ false);
    for (int writes = 1; ; writes++) {
      try {
        return store.write(file, content);
      } catch (StoreException e) {
        // A job that has just ended may have removed the directory.
        if (!e.isAnswer() || !store.traits().realDirectories() || writes == MAX_WRITES) {
          throw e;
        }
        createDirectory();
      }
    }
  }

  private synchronized void renewed(long startNanos) {
    lapses += renewing != null && isLapsed() ? 1 : 0;
    renewedNanos = startNanos;
  }

  private void keepRenewing() {
    try {
      while (!ended.await(seconds * 1000 / RENEWALS_A_LEASE, TimeUnit.MILLISECONDS)
          && !tasks.isCancelled()) {
        try {
          renew();
        } catch (StoreException | RuntimeException e) {
          // The next may do better. If none does, the lease lapses.
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** True from a little before others may take the lock for a dead job's. */
  synchronized boolean isLapsed() {
    return System.nanoTime() - renewedNanos
        > TimeUnit.SECONDS.toNanos(seconds) / RENEWALS_A_LEASE * (RENEWALS_A_LEASE - 1);
  }

  /** How often it has lapsed, this time included. */
  synchronized int lapses() {
    return lapses + (isLapsed() ? 1 : 0);
  }

  /** Returns once nothing writes the file any more. */
  void end() {
    ended.countDown();
    if (renewing != null) {
      Threads.tryToBlock(renewing::join);
    }
  }
}
