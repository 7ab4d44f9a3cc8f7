package dev.barge.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomTreesTest extends SiteFixture {
  /** Names that sort just before and just after a directory of the same start. */
  private static final List<String> COMPONENTS =
      List.of("a", "a-", "a.b", "a0", "b", "\uff5e", "\ud83d\ude00");

  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCopyAddsAllThatFitsAndRemovesNothing(int seed) throws IOException {
    Random random = new Random(seed);
    Site source = randomTree(random);
    Site target = randomTree(random);
    Map<String, String> before = target.tree("");
    Map<String, String> wanted = source.tree("");
    Map<String, String> expected = new TreeMap<>(before);
    boolean anyClash = false;
    for (Map.Entry<String, String> leaf : wanted.entrySet()) {
      if (clashes(leaf.getKey(), before.keySet())) {
        anyClash = true;
      } else {
        expected.put(leaf.getKey(), leaf.getValue());
      }
    }
    Set<String> all = Set.copyOf(expected.keySet());
    expected
        .keySet()
        .removeIf(
            name ->
                name.endsWith("/")
                    && all.stream()
                        .anyMatch(other -> !other.equals(name) && other.startsWith(name)));

    Run run = cp(source.uri(""), target.uri("")).exits(anyClash ? 1 : 0);

    assertThat(target.tree("")).isEqualTo(expected);
    assertThat(run.count("onlyInTarget"))
        .isEqualTo(
            before.keySet().stream()
                .filter(name -> !name.endsWith("/") && !wanted.containsKey(name))
                .count());
    assertThat(cp(source.uri(""), target.uri("")).count("copied")).isZero();
  }

  private Site randomTree(Random random) throws IOException {
    Site site = local();
    Set<String> names = new TreeSet<>();
    for (int i = random.nextInt(20); i > 0; i--) {
      StringBuilder path = new StringBuilder();
      for (int depth = random.nextInt(3); depth >= 0; depth--) {
        path.append(COMPONENTS.get(random.nextInt(COMPONENTS.size()))).append('/');
      }
      String name = path.substring(0, path.length() - (random.nextInt(5) == 0 ? 0 : 1));
      if (clashes(name, names)) {
        continue;
      }
      names.add(name);
      if (name.endsWith("/")) {
        site.makeDirectory(name);
      } else {
        site.put(name, List.of("", "A", "B").get(random.nextInt(3)));
      }
    }
    return site;
  }

  /** Whether one needs a directory where the other has a file. */
  private static boolean clashes(String name, Set<String> others) {
    return others.stream()
        .anyMatch(other -> other.startsWith(name + "/") || name.startsWith(other + "/"));
  }
}
