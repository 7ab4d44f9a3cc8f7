package dev.barge.store.web;

import dev.barge.store.Spool;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Many downloads in one spool, since a file descriptor each would run out. */
final class SpooledDownloads implements AutoCloseable {
  private final Spool spool = new Spool(List.of(), "cannot save a download of unknown length here");

  /** One download's bytes, which lie between those of others. */
  final class Saved {
    /** Where each run of bytes starts in the spool, by where it starts in the download. */
    private final TreeMap<Long, Long> runs = new TreeMap<>();

    private long length;
    private long lastEnd = -1;

    long length() {
      return length;
    }

    void append(byte[] bytes, int count) throws StoreException {
      synchronized (SpooledDownloads.this) {
        long start = spool.length();
        spool.write(bytes, 0, count);
        if (start != lastEnd) {
          runs.put(length, start);
        }
        length += count;
        lastEnd = start + count;
      }
    }

    /** Only after the last {@link #append}. */
    void copy(long position, byte[] buffer, int offset, int count) throws StoreException {
      for (int done = 0; done < count; ) {
        long from = position + done;
        Map.Entry<Long, Long> run = Objects.requireNonNull(runs.floorEntry(from));
        long runEnd = Objects.requireNonNullElse(runs.higherKey(from), length);
        int piece = (int) Math.min(count - done, runEnd - from);
        spool.copy(run.getValue() + from - run.getKey(), buffer, offset + done, piece);
        done += piece;
      }
    }
  }

  Saved begin() {
    return new Saved();
  }

  @Override
  public void close() {
    spool.close();
  }
}
