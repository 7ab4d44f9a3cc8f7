package dev.barge.acceptance.stores.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.HdfsRouter;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.ObserverCluster;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job must see what was last written, though the site's clients read from an observer. */
@Tag("slow")
class ObserverTest extends SiteFixture {
  private static HdfsRouter router;

  @BeforeAll
  static void startRouter() throws IOException {
    router =
        HdfsRouter.start(
            HdfsRouter.Release.V3_4,
            Servers.directory("router"),
            List.of(ObserverCluster.cluster()),
            Map.of());
  }

  @AfterAll
  static void stopRouter() {
    if (router != null) {
      router.close();
    }
  }

  private Site by(String way, HdfsSite site) throws IOException {
    String routed = router.uri() + site.absolute("");
    return adopt(
        switch (way) {
          case "router" ->
              new AliasSite(site, routed, Map.of("dfs.client.rbf.observer.read.enable", "true"));
          case "router's provider" ->
              new AliasSite(
                  site,
                  routed,
                  Map.of(
                      "dfs.client.failover.proxy.provider.127.0.0.1",
                      ObserverCluster.PROVIDERS + "RouterObserverReadProxyProvider"));
          default -> ObserverCluster.by(way, site);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "router", "router's provider"})
  void whatTheBulkWriterWroteIsFound(String way) throws IOException {
    Site source = local();
    for (String name : serialNames("f", 3)) {
      source.put(name, Site.noise(3 << 20));
    }
    Site target = by(way, ObserverCluster.direct());

    assertCounts(cp("-Dbarge.attempts=1", source.uri(""), target.uri("")), 3, 0, 0);

    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs", "router"})
  void aMoveOntoItselfByAnotherNameIsRefused(String way) throws Exception {
    HdfsSite direct = ObserverCluster.direct();
    direct.with("only");
    ObserverCluster.awaitObserver();

    Run run = mv(by(way, direct).uri(""), direct.uri(""));

    assertThat(direct.leaves("")).containsExactly("only");
    assertThat(run.exits(2).err()).contains("overlap");
  }

  @Test
  void webHdfsWritesPastAnObserver() throws IOException {
    Site source = local().with("a", "d/b");
    Site target = by("webhdfs", ObserverCluster.direct());

    assertCounts(cp(source.uri(""), target.uri("")), 2, 0, 0);

    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }
}
