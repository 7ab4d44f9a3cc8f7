package dev.barge.store.azure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderedListingTest {
  private static final Comparator<String> SLASH_FIRST =
      Comparator.comparing(name -> name.replace('/', '\0'));

  @ParameterizedTest
  @CsvSource({"false,false", "true,true", "false,true"})
  void anyTreeComesOutOnceAndInOrderWhateverThePagesAndFailures(
      boolean slashFirst, boolean claimsHierarchy) {
    for (int seed = 0; seed < 1500; seed++) {
      Random random = new Random(seed);
      List<Entry> tree = new ArrayList<>();
      grow(tree, "", 3, random);
      Account account =
          new Account(tree, slashFirst, claimsHierarchy, 1 + random.nextInt(9), random);

      assertThat(account.drain(false))
          .as("seed %d", seed)
          .isEqualTo(tree.stream().map(Entry::path).sorted(Names::compare).toList());
      assertThat(account.drain(true))
          .as("one level, seed %d", seed)
          .containsExactlyInAnyOrderElementsOf(
              tree.stream().map(Entry::path).filter(path -> Names.parent(path).isEmpty()).toList());
    }
  }

  @Test
  void aLargeDirectoryStreamsAndCostsOneLookForSiblings() throws StoreException {
    List<Entry> tree = new ArrayList<>(List.of(directory("a"), file("a.bak")));
    IntStream.range(1000, 2000).forEach(i -> tree.add(file("a/" + i)));
    Account account = new Account(tree, true, true, 100, null);
    Listing listing = account.ordered(false);

    List<Entry> seen = new ArrayList<>();
    while (seen.size() < 3) {
      seen.addAll(listing.nextPage());
    }

    assertThat(seen).extracting(Entry::path).startsWith("a.bak", "a/", "a/1000");
    assertThat(account.requests).isEqualTo(4);
    account.requests = 0;
    assertThat(account.drain(false)).hasSize(1002);
    assertThat(account.requests).isEqualTo(11 + 2);
  }

  @Test
  void smallDirectoriesCostNothingMore() {
    List<Entry> tree = new ArrayList<>();
    for (int i = 100; i < 200; i++) {
      tree.add(directory("d" + i));
      tree.add(file("d" + i + ".crc"));
      for (int j = 0; j < 8; j++) {
        tree.add(file("d" + i + "/" + j));
      }
    }
    Account account = new Account(tree, true, true, 25, null);

    assertThat(account.drain(false)).hasSize(1000).isSortedAccordingTo(Names::compare);
    assertThat(account.requests).isEqualTo(40);
  }

  private static void grow(List<Entry> tree, String directory, int depth, Random random) {
    for (String name :
        List.of("a", "a b", "a-", "a-b", "a-b.c", "a-b-c", "a.b", "a0", "a0-", "b")) {
      int draw = random.nextInt(10);
      if (draw < 2 && depth > 0) {
        tree.add(directory(directory + name));
        grow(tree, directory + name + "/", depth - 1, random);
      } else if (draw < 5) {
        tree.add(file(directory + name));
      }
    }
  }

  private static Entry file(String name) {
    return Entry.file(name, 1, 0, "v", null);
  }

  private static Entry directory(String name) {
    return Entry.directory(name, 0, null);
  }

  /** Lists as Azure does. Given a source of chance, it also fails and sends empty pages. */
  private static final class Account implements OrderedListing.Server {
    private final List<Entry> blobs;
    private final boolean claimsHierarchy;
    private final int pageKeys;
    private final Random chance;
    int requests;

    Account(
        List<Entry> tree,
        boolean slashFirst,
        boolean claimsHierarchy,
        int pageKeys,
        Random chance) {
      Comparator<String> order = slashFirst ? SLASH_FIRST : Comparator.naturalOrder();
      this.blobs = tree.stream().sorted(Comparator.comparing(Account::name, order)).toList();
      this.claimsHierarchy = claimsHierarchy;
      this.pageKeys = pageKeys;
      this.chance = chance;
    }

    private static String name(Entry entry) {
      return Names.withoutSlash(entry.path());
    }

    @Override
    public boolean isHierarchical() {
      return claimsHierarchy;
    }

    @Override
    public Listing pages(String prefix, boolean oneLevel) {
      Map<String, Entry> found = new LinkedHashMap<>();
      for (Entry blob : blobs) {
        int slash = oneLevel ? name(blob).indexOf('/', prefix.length()) : -1;
        if (name(blob).startsWith(prefix)) {
          String shown = slash < 0 ? name(blob) : blob.path().substring(0, slash + 1);
          found.put(shown, slash < 0 ? blob : directory(shown));
        }
      }
      List<Entry> left = new ArrayList<>(found.values());
      return () -> {
        if (left.isEmpty()) {
          return null;
        }
        requests++;
        int luck = chance == null ? -1 : chance.nextInt(8);
        if (luck == 0) {
          throw new StoreException(Kind.UNAVAILABLE, prefix, "failed.");
        }
        List<Entry> next = left.subList(0, luck == 1 ? 0 : Math.min(pageKeys, left.size()));
        List<Entry> page = List.copyOf(next);
        next.clear();
        return page;
      };
    }

    Listing ordered(boolean oneLevel) {
      return new OrderedListing(this, "", oneLevel, pages("", oneLevel));
    }

    List<String> drain(boolean oneLevel) {
      Listing listing = ordered(oneLevel);
      List<String> paths = new ArrayList<>();
      for (int calls = 0; calls < 1_000_000; calls++) {
        try {
          List<Entry> page = listing.nextPage();
          if (page == null) {
            return paths;
          }
          page.forEach(entry -> paths.add(entry.path()));
        } catch (StoreException e) {
          assertThat(e.kind()).isEqualTo(Kind.UNAVAILABLE);
        }
      }
      throw new AssertionError("The listing does not end");
    }
  }
}
