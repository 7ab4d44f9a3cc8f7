package dev.barge.core.list;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.names.Selection;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Tuning;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.testkit.memory.MemorySite;
import dev.barge.testkit.memory.Operation;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ParallelListingTest {
  private static final int PAGE_KEYS = 20;

  enum Shape {
    HASHES,
    NUMBERS,
    UNEVEN_PARTITIONS,
    ODD_NAMES;

    String name(Random random) {
      String hash = HexFormat.of().toHexDigits(random.nextLong());
      return switch (this) {
        case HASHES -> hash;
        case NUMBERS -> "n" + random.nextInt(1_000_000);
        case UNEVEN_PARTITIONS ->
            "day=%s/%s"
                .formatted(
                    LocalDate.EPOCH.plusDays((int) (Math.pow(random.nextDouble(), 3) * 500)), hash);
        case ODD_NAMES ->
            String.join(
                "",
                random
                    .ints(1 + random.nextInt(7), 0, 8)
                    .mapToObj(List.of("a", "b/c", "-", " ", "é", "\uffee", "😀", "Z")::get)
                    .toList());
      };
    }

    List<String> names() {
      Random random = new Random(1);
      return Stream.generate(() -> name(random))
          .distinct()
          .limit(4000)
          .sorted(Names::compare)
          .toList();
    }
  }

  @ParameterizedTest
  @EnumSource
  void givesEveryKeyOnceForAtMostTwiceTheRequests(Shape shape) throws IOException {
    List<String> names = shape.names();
    try (MemorySite site = bucket(names);
        TaskGroup tasks = new TaskGroup(Tuning.from(Map.of()));
        Cursor items =
            new Lister(tasks).open(List.of(Tree.below(site.store(), "", Selection.ALL)))) {
      List<String> found = new ArrayList<>();
      for (Item item = items.next(); item != null; item = items.next()) {
        found.add(item.name());
      }

      assertThat(found).isEqualTo(names);
      long oneScan = names.size() / PAGE_KEYS + 1L;
      assertThat(site.count(Operation.LIST)).isBetween(oneScan + 1, 2 * oneScan);
    }
  }

  @ParameterizedTest
  @EnumSource
  void givesEveryEntryOfOneLevelOnce(Shape shape) throws IOException {
    List<String> names = shape.names();
    try (MemorySite site = bucket(names);
        TaskGroup tasks = new TaskGroup(Tuning.from(Map.of()));
        SortedEntries entries = new Lister(tasks).children(site.store(), "")) {
      List<String> found = new ArrayList<>();
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        found.add(entry.path());
      }

      assertThat(found)
          .isEqualTo(names.stream().map(name -> name.replaceFirst("/.*", "/")).distinct().toList());
    }
  }

  @Test
  void aReaderThatStallsHoldsBackAListingThatSkips() throws IOException {
    try (MemorySite site = MemorySite.objectStore().withPageSize(1000);
        TaskGroup tasks = new TaskGroup(Tuning.from(Map.of()))) {
      for (int i = 0; i < 230_000; i++) {
        site.put("p%03d/%s".formatted(i / 1000, i % 1000 == 0 ? "a" : "tmp/" + i), new byte[0]);
      }
      Selection wanted =
          Selection.of(name -> !name.contains("tmp/"), name -> !name.contains("tmp/"));
      BucketKeys keys = new BucketKeys(Tree.below(site.store(), "", wanted), "", false);
      site.clearRequests();

      try (ParallelListing listing = new ParallelListing(tasks, keys, true)) {
        listing.next();
        listing.next();
        for (long seen = -1; seen != site.count(Operation.LIST); Threads.sleep(300)) {
          seen = site.count(Operation.LIST);
        }
      }

      assertThat(site.count(Operation.LIST)).isLessThanOrEqualTo(203);
    }
  }

  private static MemorySite bucket(List<String> names) throws StoreException {
    MemorySite site = MemorySite.objectStore().withPageSize(PAGE_KEYS);
    for (String name : names) {
      site.put(name, new byte[1]);
    }
    site.clearRequests();
    return site;
  }
}
