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

  private static final int SAMPLES_A_PAGE = 8;
  private static final int PAGES_SAMPLED = 64;
  private static final int PAGES_MEASURED = 5;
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
    // The median, since a page that crosses from one tree to the next is wider than any other.
    List<BigInteger> widths =
        near.stream()
            .limit(PAGES_MEASURED)
            .map(page -> space.number(page.last()).subtract(space.number(page.first())))
            .sorted()
            .toList();
    BigInteger stride =
        widths.get((widths.size() - 1) / 2).multiply(BigInteger.valueOf(PAGES_A_RANGE));
    BigInteger at = space.number(from).add(stride);
    for (String last = from; points.size() < most; at = at.add(stride)) {
      String point = space.key(at);
      if (Names.compare(point, last) <= 0
          || (limit != null && Names.compare(space.key(at.add(stride.shiftRight(1))), limit) >= 0)
          || (limit != null && Names.compare(point, limit) >= 0)) {
        break;
      }
      points.add(point);
      last = point;
    }
    return points;
  }
}
