package dev.barge.core.list;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.core.names.Selection;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link MergedCursor}, read through a {@link Lookahead} as the planner does. */
class MergingTest {
  private static final Store NAMES_ONLY =
      (Store)
          java.lang.reflect.Proxy.newProxyInstance(
              Store.class.getClassLoader(),
              new Class<?>[] {Store.class},
              (store, method, arguments) ->
                  switch (method.getName()) {
                    case "uri" -> arguments[0];
                    case "traits" -> Traits.fileSystem(Traits.Parts.of(0), Traits.Requests.NONE);
                    case "identity" -> "names";
                    default -> throw new UnsupportedOperationException(method.getName());
                  });

  @Property(seed = "1", tries = 100)
  void everyNameComesOnceAndInOrder(
      @ForAll("names") Set<String> names, @ForAll @IntRange(min = 1, max = 40) int treeCount)
      throws StoreException {
    List<List<String>> trees =
        IntStream.range(0, treeCount)
            .mapToObj(
                i ->
                    names.stream()
                        .filter(
                            name ->
                                name.endsWith("/")
                                    || Math.floorMod(name.hashCode(), treeCount) == i)
                        .toList())
            .toList();
    List<String> found = new ArrayList<>();
    try (Lookahead merged = merge(trees)) {
      for (Item item = merged.next(); item != null; item = merged.next()) {
        String directory = item.name() + "/";
        found.add(item.name());
        assertThat(merged.directoryNamed(item.name()) != null)
            .as("whether %s has contents", directory)
            .isEqualTo(names.stream().anyMatch(name -> name.startsWith(directory)));
      }
    }
    assertThat(found)
        .containsExactlyInAnyOrderElementsOf(names)
        .isSortedAccordingTo(Names::compare);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "x/", "x/f"})
  void aFileCollidesWithWhatAnotherTreeHasUnderItsName(String other) {
    try (Lookahead merged = merge(List.of(List.of("a", "x", "x.bak"), List.of("x-1", other)))) {
      assertThatThrownBy(merged::requireNoCollision).hasMessageContainingAll("0/x", "1/" + other);
    }
  }

  private static Lookahead merge(List<List<String>> contents) {
    List<Tree> trees =
        IntStream.range(0, contents.size())
            .mapToObj(
                i -> new Tree(NAMES_ONLY, Entry.directory(i + "/", 0, null), "", Selection.ALL))
            .toList();
    return new Lookahead(
        new MergedCursor(
            trees,
            tree -> {
              String root = tree.root().path();
              Deque<Item> items = new ArrayDeque<>();
              contents.get(Integer.parseInt(Names.withoutSlash(root))).stream()
                  .sorted(Names::compare)
                  .map(
                      name ->
                          name.endsWith("/")
                              ? Entry.directory(root + name, 0, null)
                              : Entry.file(root + name, 1, 0, "", null))
                  .forEach(listed -> items.add(tree.item(listed)));
              return items::poll;
            }));
  }

  @Provide
  Arbitrary<Set<String>> names() {
    return Arbitraries.strings()
        .withChars("a-/0")
        .ofMinLength(1)
        .ofMaxLength(4)
        .set()
        .ofMaxSize(40);
  }
}
