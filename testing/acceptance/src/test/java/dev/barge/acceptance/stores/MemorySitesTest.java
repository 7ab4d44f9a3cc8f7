package dev.barge.acceptance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.StoreException;
import dev.barge.testkit.memory.Fault;
import dev.barge.testkit.memory.MemorySite;
import dev.barge.testkit.memory.Operation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole jobs take the store in memory for a real one, so tests of their parts may rely on it. */
class MemorySitesTest extends SiteFixture {
  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void copiesMirrorsVerifiesAndMoves(boolean fromBucket, boolean toBucket) throws IOException {
    try (MemorySite source = memory(fromBucket);
        MemorySite target = memory(toBucket)) {
      source.with("src/a", "src/d/b", "src/empty/").put("src/large", Site.noise(2500));
      Map<String, String> tree = source.tree("src/");
      String from = source.uri("src/");
      String to = target.uri("dst/");
      Fault outage = target.on(Operation.WRITE_PART).times(1).fail(StoreException.Kind.UNAVAILABLE);

      assertCounts(cp("--preserve=times", from, to), 3, 0, 0);
      assertThat(outage.hits()).isOne();
      assertThat(target.count(Operation.WRITE_PART)).isEqualTo(4);

      target.with("dst/extra");
      assertDeleted(mirror(from, to).exits(0), 1);
      verify(from, to).exits(0);
      mv(from, to).exits(0);

      assertThat(target.tree("dst/")).isEqualTo(tree);
      assertThat(source.names()).allMatch(name -> name.endsWith("/"));
    }
  }

  private static MemorySite memory(boolean bucket) {
    return (bucket ? MemorySite.objectStore() : MemorySite.fileSystem()).withPartBytes(1000);
  }
}
