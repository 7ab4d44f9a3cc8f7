package dev.barge.core.list;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class SortedEntriesTest {
  @Property(seed = "1", tries = 100)
  void entriesComeBackWholeInByteOrderHoweverOftenTheySpill(
      @ForAll("paths") Set<String> paths, @ForAll @IntRange(min = 1, max = 50) int runEntries)
      throws StoreException {
    List<Entry> entries = paths.stream().map(SortedEntriesTest::someEntry).toList();
    List<Entry> found = new ArrayList<>();
    try (SortedEntries sorted = new SortedEntries(runEntries)) {
      for (int i = 0; i < entries.size(); i += 3) {
        sorted.addAll(entries.subList(i, Math.min(i + 3, entries.size())));
      }
      for (Entry next = sorted.next(); next != null; next = sorted.next()) {
        found.add(next);
      }
      assertThat(sorted.next()).isNull();
    }
    assertThat(found)
        .containsExactlyInAnyOrderElementsOf(entries)
        .isSortedAccordingTo(
            Comparator.comparing(e -> e.path().getBytes(UTF_8), Arrays::compareUnsigned));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anyNumberOfRunsTakesOneOpenFile() throws StoreException {
    File descriptors = new File("/proc/self/fd");
    int before = descriptors.list().length;
    try (SortedEntries sorted = new SortedEntries(1)) {
      for (int i = 0; i < 500; i++) {
        sorted.addAll(List.of(someEntry("f" + i)));
      }
      assertThat(descriptors.list().length).isLessThan(before + 50);
    }
  }

  private static Entry someEntry(String path) {
    return switch (path.length() % 4) {
      case 0 ->
          Entry.directory(path, 7, new Access(0750, "staff"))
              .listing(Preserved.NONE.withMode(01750));
      case 1 -> Entry.file(path, 1L << 40, 8, "v" + path, new Access(0, null));
      case 2 -> Entry.file(path, 0, 9, "", null);
      default -> Entry.link(path);
    };
  }

  @Provide
  Arbitrary<Set<String>> paths() {
    return Arbitraries.of("a", "-", "0", "\n", "\u00e9", "\uff5e", "\ud83d\ude00")
        .list()
        .ofMinSize(1)
        .ofMaxSize(5)
        .map(pieces -> String.join("", pieces))
        .set()
        .ofMaxSize(40);
  }
}
