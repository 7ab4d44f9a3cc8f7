package dev.barge.acceptance.delete;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class DeletingDryRunTest extends SiteFixture {
  @ParameterizedTest
  @MethodSource("roundOfStores")
  void aMirrorIsForetold(Site.Type from, Site.Type to) throws IOException {
    Site source = site(from).with("new/f", "changed", "equal", "file", "dir/f", "hollow/");
    Site target =
        site(to)
            .with(
                "equal",
                "file/f",
                "dir",
                "old/",
                "old/deep/f",
                "void/",
                "mixed/",
                "mixed/sub/",
                "mixed/sub/stale",
                "mixed/sub/x.log");
    target.put("changed", "other");
    assertForetold("mirror", source, target);
  }

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void aMoveIsForetold(Site.Type from, Site.Type to) throws IOException {
    Site source =
        site(from).with("d/", "d/e/f", "equal", "hollow/", "mixed/", "mixed/f", "mixed/x.log");
    assertForetold("mv", source, site(to).with("equal"));
  }

  @ParameterizedTest
  @CsvSource({"mirror,HDFS,FAKE", "mirror,FAKE,HDFS", "mv,HDFS,FAKE", "mv,FAKE,HDFS"})
  void theRequestsAreAboutThoseOfTheRealRun(String name, Site.Type from, Site.Type to)
      throws IOException {
    Site source = site(from);
    for (String file : serialNames("f", 40)) {
      // Smaller ones in HDFS share their calls.
      source.put(file, new byte[from == Site.Type.HDFS ? (1 << 20) + 1 : 1]);
    }
    Site target = site(to).with("", serialNames("stale", 40));
    Run dry = barge().run(command(name, "--dry-run", source.uri(""), target.uri(""))).exits(0);
    Run real = barge().run(command(name, source.uri(""), target.uri(""))).exits(0);
    for (String side : List.of("sourceRequests", "targetRequests")) {
      assertThat(dry.count(side)).as(side).isCloseTo(real.count(side), withinPercentage(15));
    }
  }

  private void assertForetold(String name, Site source, Site target) throws IOException {
    List<Map<String, String>> before = List.of(source.tree(""), target.tree(""));
    Run dry =
        barge()
            .run(
                command(
                    name,
                    "--dry-run",
                    "--exclude=*.log",
                    "--manifest",
                    target.uri("m"),
                    source.uri(""),
                    target.uri("")))
            .exits(0);
    assertThat(List.<Map<String, String>>of(source.tree(""), target.tree(""))).isEqualTo(before);
    Run real =
        barge()
            .run(command(name, "-v", "--exclude=*.log", source.uri(""), target.uri("")))
            .exits(0);
    assertThat(actions(dry)).isNotEmpty().containsExactlyInAnyOrderElementsOf(actions(real));
    assertDeleted(dry, real.count("deleted"));
  }

  private static List<String> actions(Run run) {
    return run.err()
        .lines()
        .filter(line -> line.matches("(copy|replace|delete|mkdir|rmdir) .*"))
        .map(line -> line.replaceFirst(" \\([a-z0-9-]+\\)$", ""))
        .toList();
  }
}
