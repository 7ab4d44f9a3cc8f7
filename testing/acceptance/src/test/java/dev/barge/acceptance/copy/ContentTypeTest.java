package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The type that new objects get. */
class ContentTypeTest extends SiteFixture {
  private String typeOf(FakeSite site, String name) {
    return fake().headers(site.bucket, name).get("content-type");
  }

  @Test
  void aFileGetsTheTypeOfItsSuffixAtNoFurtherRequest() throws IOException {
    Site source =
        local().with("a.html", "d/b.CSV", "c#1?.json", "e.csv.gz", "f.parquet", "x.png/g");
    source.put("large.pdf", PairFixture.LARGE);
    FakeSite target = bucket();

    assertCounts(cp(source.uri(""), target.uri("")), 7, 0, 0);

    assertThat(List.of("a.html", "d/b.CSV", "c#1?.json", "e.csv.gz", "large.pdf"))
        .map(name -> typeOf(target, name))
        .containsExactly(
            "text/html", "text/csv", "application/json", "application/gzip", "application/pdf");
    assertThat(List.of("f.parquet", "x.png/g"))
        .allSatisfy(name -> assertThat(typeOf(target, name)).isIn(null, "binary/octet-stream"));
    assertThat(fake().headers(target.bucket, "e.csv.gz")).doesNotContainKey("content-encoding");
    assertThat(fake().requests().count(Operation.PUT_OBJECT)).isEqualTo(6);
  }

  @Test
  void theWebsNewerSuffixesAreKnownOnEveryJava() throws IOException {
    FakeSite target = bucket();

    cp(local().with("a.mjs", "b.WASM").uri(""), target.uri("")).exits(0);

    assertThat(typeOf(target, "a.mjs")).isEqualTo("text/javascript");
    assertThat(typeOf(target, "b.WASM")).isEqualTo("application/wasm");
  }

  @Test
  void aMadeFileGetsTheTypeOfItsOwnSuffix() throws IOException {
    FakeSite source = bucket();
    fake().put(source.bucket, "a.csv", new byte[9], Map.of("content-type", "text/csv"));
    FakeSite target = bucket();

    assertCounts(cp("--codec=gzip", source.uri(""), target.uri("")), 1, 0, 0);

    assertThat(typeOf(target, "a.csv.gz")).isEqualTo("application/gzip");
  }

  @Test
  void noneAndTheDialectsLeaveItToTheServer() throws IOException {
    LocalSite source = local();
    source.with("a.html");
    FakeSite target = bucket();

    cp("--content-type=none", source.uri(""), target.uri("native")).exits(0);
    barge()
        .run(command("distcp", "file://" + source.uri("a.html"), target.uri("old.html")))
        .exits(0);

    assertThat(List.of("native/a.html", "old.html"))
        .allSatisfy(name -> assertThat(typeOf(target, name)).isIn(null, "binary/octet-stream"));
  }

  @Test
  void anObjectKeepsItsOwnUnlessOneIsGiven() throws IOException {
    FakeSite source = bucket();
    Map<String, String> own = Map.of("content-type", "text/x-own", "x-amz-meta-team", "blue");
    fake().put(source.bucket, "a.html", new byte[9], own);
    FakeSite target = bucket();
    String given = "--content-type=text/plain; charset=utf-8";

    assertCounts(cp(source.uri(""), target.uri("own")), 1, 0, 0);
    Run run = cp(given, source.uri(""), target.uri("given"));

    assertThat(run.exits(0).count("bytesSent")).isZero();
    assertThat(typeOf(target, "own/a.html")).isEqualTo("text/x-own");
    verify(given, source.uri(""), target.uri("given")).exits(0);
    assertDeleted(mv(given, source.uri(""), target.uri("given")).exits(0), 1);
    assertThat(fake().headers(target.bucket, "given/a.html"))
        .containsEntry("content-type", "text/plain; charset=utf-8")
        .containsEntry("x-amz-meta-team", "blue");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "html", "text/html\r\nx-amz-acl: public-read", "text/é"})
  void whatIsNoTypeIsRefused(String text) throws IOException {
    Run run = cp("--content-type=" + text, local().with("f").uri(""), bucket().uri("")).exits(2);

    assertThat(run.err()).contains("--content-type: must be");
  }

  @Test
  void aFileSystemRefusesOne() throws IOException {
    Run run = cp("--content-type=text/csv", local().with("f").uri(""), local().uri("")).exits(2);

    assertThat(run.err()).contains("--content-type: is for a target in an object store");
  }
}
