package dev.barge.store.hadoop.hdfs;

import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/**
 * The small files of one directory, from its listing until they have been read. Those that are read
 * together wait for each other, so that one more listing shows that none of them has changed.
 */
final class ListedDirectory {
  /** A listing costs the NameNode about as much as a call for one in so many of its entries. */
  private static final int ENTRIES_A_CALL = 8;

  /** No more files than a job has in flight can wait together. */
  private static final int MAX_ENTRIES_TO_WAIT = 32 * ENTRIES_A_CALL;

  private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  final long listedNanos = System.nanoTime();

  /** Its share of the entries that {@link SmallFileReads} keeps, which guards this. */
  int countedEntries;

  private final ReadOrder order;
  private final Map<String, ListedBlock> unread = new HashMap<>();
  private final Set<String> reading = new HashSet<>();
  private int entries;
  private @Nullable Round gathering;

  private static final class Round {
    final CompletableFuture<Map<String, HdfsFileStatus>> listing = new CompletableFuture<>();
    int files;
  }

  ListedDirectory(ReadOrder order) {
    this.order = order;
  }

  synchronized void add(String name, @Nullable ListedBlock block) {
    entries++;
    if (block != null) {
      unread.put(name, block);
    }
  }

  synchronized boolean isUnread(String name) {
    return unread.containsKey(name);
  }

  /** Whether its files are confirmed one by one. */
  synchronized boolean isLarge() {
    return entries > MAX_ENTRIES_TO_WAIT;
  }

  private synchronized int entries() {
    return entries;
  }

  /** Given only once, so that a read that failed asks the NameNode. */
  synchronized @Nullable ListedBlock beginRead(String name) {
    ListedBlock block = unread.remove(name);
    if (block != null) {
      reading.add(name);
    }
    return block;
  }

  /** Has those that wait for more of its files look again. */
  synchronized void wake() {
    notifyAll();
  }

  /** The file in a listing that began after this call did. Null if no such listing has it. */
  @Nullable HdfsFileStatus endRead(String name, StoreCall<Map<String, HdfsFileStatus>> list)
      throws StoreException {
    Round round;
    boolean leads;
    synchronized (this) {
      if (!reading.remove(name) || isLarge()) {
        return null;
      }
      leads = gathering == null;
      round = gathering == null ? new Round() : gathering;
      gathering = round;
      round.files++;
      if (reading.isEmpty() && (unread.isEmpty() || order.patienceNanos(this) == 0)) {
        notifyAll();
      }
    }
    if (leads) {
      try {
        Threads.block(this::gather);
        if (round.files > 1 && round.files * ENTRIES_A_CALL >= entries()) {
          round.listing.complete(list.run());
        }
      } finally {
        round.listing.complete(Map.of());
      }
    }
    return Threads.await(round.listing).get(name);
  }

  private synchronized void gather() throws InterruptedException {
    long endNanos = System.nanoTime() + MAX_WAIT_NANOS;
    try {
      for (long left = MAX_WAIT_NANOS; left > 0; left = endNanos - System.nanoTime()) {
        long patience = unread.isEmpty() ? 0 : order.patienceNanos(this);
        if (patience == 0 && reading.isEmpty()) {
          return;
        }
        TimeUnit.NANOSECONDS.timedWait(this, patience == 0 ? left : Math.min(left, patience));
      }
      // They have failed, or are too slow to wait for again.
      reading.clear();
    } finally {
      gathering = null;
    }
  }
}
