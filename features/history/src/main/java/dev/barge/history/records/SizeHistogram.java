package dev.barge.history.records;

import dev.barge.core.report.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** Counts the source's files by size, from any thread. */
public final class SizeHistogram {
  /** Empty files, those under 1 KiB, and steps of four up to 1 TiB and more. */
  private static final int BINS = 18;

  private final AtomicLongArray files = new AtomicLongArray(BINS);
  private final AtomicLongArray bytes = new AtomicLongArray(BINS);

  /** The files of at least {@code from} bytes that are too small for the next bin. */
  public record Bin(long from, long files, long bytes) {}

  void add(Outcome outcome) {
    boolean isSourceFile =
        switch (outcome.action()) {
          case COPIED, REPLACED, UPDATED, SKIPPED, KEPT, MATCHED, UNCHECKED, MISSING, DIFFERENT ->
              true;
          case FAILED, VANISHED, CHANGED ->
              !outcome.source().isEmpty() && !outcome.name().endsWith("/");
          case DIRECTORY_CREATED, DIRECTORY_UPDATED, DIRECTORY_REMOVED, DELETED, EXTRA -> false;
        };
    if (isSourceFile) {
      int bin = 0;
      while (bin + 1 < BINS && outcome.size() >= lowerBound(bin + 1)) {
        bin++;
      }
      files.incrementAndGet(bin);
      bytes.addAndGet(bin, Math.max(0, outcome.size()));
    }
  }

  private static long lowerBound(int bin) {
    return bin < 2 ? bin : 1024L << (2 * (bin - 2));
  }

  List<Bin> bins() {
    List<Bin> bins = new ArrayList<>();
    for (int bin = 0; bin < BINS; bin++) {
      bins.add(new Bin(lowerBound(bin), files.get(bin), bytes.get(bin)));
    }
    return bins;
  }
}
