package dev.barge.core.list;

import dev.barge.store.Entry;
import dev.barge.store.Names;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Guesses where the coming pages of a listing start, from the pages that are nearest to them. */
final class SplitPoints {
  /** Each range repeats part of a page, so shorter ones would waste more requests. */
  private static final int PAGES_A_RANGE = 3;

  /** Guesses that fall in one gap all find the same page, so few are made before one is tried. */
  private static final int MOST_AT_THE_END = 12;

  private static final int MOST_BETWEEN_RANGES = 4;
  private static final int SAMPLES_A_PAGE = 8;
  private static final int PAGES_SAMPLED = 64;
  private static final int PAGES_FOR_MEAN = 16;
  private static final int PAGES_FOR_MEDIAN = 5;
  private static final int PAGES_KEPT = 256;

  /** By their last keys. */
  private final NavigableMap<String, Page> pages = new TreeMap<>(Names::compare);

  private record Page(String first, String last, List<int[]> samples) {}

  /** Takes a full page, in order. */
  void learn(List<Entry> page) {
    List<int[]> samples = new ArrayList<>();
    for (int i = 0; i <= SAMPLES_A_PAGE; i++) {
      samples.add(page.get(i * (page.size() - 1) / SAMPLES_A_PAGE).path().codePoints().toArray());
    }
    String last = page.get(page.size() - 1).path();
    pages.put(last, new Page(page.get(0).path(), last, samples));
    if (pages.size() > PAGES_KEPT) {
      pages.pollFirstEntry();
    }
  }

  /**
   * Up to so many rising keys, a few pages apart.
   *
   * @param from the last key of a page that was learnt
   * @param limit where the next range starts, if there is one
   */
  List<String> between(String from, @Nullable String limit, long most) {
    List<Page> near =
        pages.headMap(from, true).descendingMap().values().stream().limit(PAGES_SAMPLED).toList();
    List<String> points = new ArrayList<>();
    if (near.isEmpty()) {
      return points;
    }
    KeySpace space = new KeySpace(near.stream().flatMap(page -> page.samples().stream()).toList());
    BigInteger stride =
        width(near, space, limit == null).multiply(BigInteger.valueOf(PAGES_A_RANGE));
    long count = Math.min(most, limit == null ? MOST_AT_THE_END : MOST_BETWEEN_RANGES);
    BigInteger at = space.number(from).add(stride);
    for (String last = from; points.size() < count; at = at.add(stride)) {
      String point = space.key(at);
      // A range of less than half a stride is not worth its request.
      if (Names.compare(point, last) <= 0
          || reaches(point, limit)
          || reaches(space.key(at.add(stride.shiftRight(1))), limit)) {
        break;
      }
      points.add(point);
      last = point;
    }
    return points;
  }

  private static boolean reaches(String key, @Nullable String limit) {
    return limit != null && Names.compare(key, limit) >= 0;
  }

  /**
   * A page that crosses from one tree to the next is far wider than others. It counts only for
   * reaching the trees ahead.
   */
  private static BigInteger width(List<Page> near, KeySpace space, boolean openEnded) {
    List<BigInteger> widths =
        near.stream()
            .limit(openEnded ? PAGES_FOR_MEAN : PAGES_FOR_MEDIAN)
            .map(page -> space.number(page.last()).subtract(space.number(page.first())))
            .sorted()
            .toList();
    return openEnded
        ? widths.stream()
            .reduce(BigInteger.ZERO, BigInteger::add)
            .divide(BigInteger.valueOf(widths.size()))
        : widths.get((widths.size() - 1) / 2);
  }
}
