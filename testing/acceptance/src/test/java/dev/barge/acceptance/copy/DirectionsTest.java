package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DirectionsTest extends SiteFixture {
  private static final byte[] SPLIT = Site.noise((40 << 20) + 17);

  @ParameterizedTest
  @MethodSource("directionsWithMinio")
  void copiesATreeThenOnlyWhatChanged(Site.Type from, Site.Type to) throws IOException {
    Site target = site(to);
    Site source = site(from).with("src/a/b/c", "src/hollow/", "src/a/hollow/too/", "src-beside");
    source.put("src/_SUCCESS", "");
    source.put("src/a/empty", "");
    source.put("src/small", "AAAA");
    source.put("src/a/split", SPLIT);
    Map<String, String> expected = source.tree("src/");

    Run first = cp(source.uri("src"), target.uri("dst"));
    assertCounts(first, 5, 0, 0);
    assertThat(
            first.json().required("verifiedBy").valueStream().mapToLong(JsonNode::longValue).sum())
        .isEqualTo(5);
    assertThat(target.tree("dst/")).hasSize(7).isEqualTo(expected);

    Run unchanged = cp(source.uri("src"), target.uri("dst"));
    assertCounts(unchanged, 0, 5, 0);
    for (String field : List.of("bytesSent", "directoriesCreated", "onlyInTarget", "deleted")) {
      assertThat(unchanged.count(field)).as(field).isZero();
    }

    byte[] edited = SPLIT.clone();
    edited[edited.length / 2] ^= 1;
    source.put("src/a/split", edited);
    source.put("src/small", "BBBB");
    expected.putAll(Map.of("a/split", Site.describe(edited), "small", "BBBB"));
    assertCounts(cp(source.uri("src"), target.uri("dst")), 2, 3, 0);
    assertThat(target.tree("dst/")).isEqualTo(expected);
  }
}
