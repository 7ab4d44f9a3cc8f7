package dev.barge.acceptance.delete;

import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class BatchDeleteTest extends SiteFixture {
  @Test
  void thousandsOfKeysTakeAHandfulOfRequests() throws IOException {
    Site target = bucket().with("dst/", serialNames("stale", 3000));
    assertDeleted(mirrorOneFileTo(target).exits(0), 3000);
    assertThat(fake().requests().count(DELETE_OBJECTS)).isEqualTo(3);
    assertThat(fake().requests().count()).isLessThanOrEqualTo(25);
  }

  @Test
  void aMoveDeletesItsSourcesInBatches() throws IOException {
    Site source = bucket().with("src/", serialNames("f", 200));
    assertDeleted(mv(source.uri("src"), source.uri("dst")).exits(0), 200);
    assertThat(source.leaves("src/")).isEmpty();
    assertThat(fake().requests().count(DELETE_OBJECT, DELETE_OBJECTS, LIST_OBJECTS)).isLessThan(40);
  }

  @Test
  void aKeyThatTheServerKeptIsNotCountedAsDeleted() throws IOException {
    Site target = bucket().with("dst/", List.of("busy", "locked", "plain"));
    fake()
        .faults()
        .on(DELETE_OBJECTS)
        .inject(Fault.errorForKeys(key -> !key.equals("dst/plain"), "InternalError"));
    fake().faults().on(DELETE_OBJECT).key("dst/locked").inject(Fault.accessDenied());
    Run run = mirrorOneFileTo(target);
    assertCounts(run, 1, 0, 1);
    assertDeleted(run, 2);
    assertThat(run.err()).contains(target.uri("dst/locked"), "not deleted");
    assertThat(target.leaves("dst/")).containsOnly("kept", "locked");
  }

  @Test
  void anErrorInsideA200IsNotTakenForSuccess() throws IOException {
    Site target = bucket().with("dst/x", "dst/y");
    FaultRule rule =
        fake().faults().on(DELETE_OBJECTS).times(1).inject(Fault.errorAfter200("InternalError"));
    assertDeleted(mirrorOneFileTo(target).exits(0), 2);
    assertThat(rule.hits()).isEqualTo(1);
    assertThat(target.leaves("dst/")).containsOnly("kept");
  }

  @Test
  void aServerThatWantsContentMd5GetsIt() throws IOException {
    Site target = bucket().with("dst/x", "dst/y");
    fake()
        .enable(
            Quirk.BATCH_DELETE_NEEDS_CONTENT_MD5,
            Quirk.REJECTS_AWS_CHUNKED,
            Quirk.REJECTS_CHECKSUMS_WITH_400);
    assertDeleted(mirrorOneFileTo(target).exits(0), 2);
    assertThat(fake().requests().of(DELETE_OBJECT))
        .noneMatch(request -> request.key().equals("dst/x"));
  }

  @ParameterizedTest
  @CsvSource({"501,NotImplemented", "405,MethodNotAllowed", "400,InvalidRequest"})
  void aServerWithNoBatchDeleteIsAskedOnceWithEtagsAndOnceWithout(int status, String code)
      throws IOException {
    Site target = bucket().with("dst/", serialNames("stale", status == 501 ? 1010 : 10));
    FaultRule rule = fake().faults().on(DELETE_OBJECTS).inject(Fault.error(status, code));
    mirrorOneFileTo(target).exits(0);

    assertThat(rule.hits()).isEqualTo(2);
    assertThat(target.leaves("dst/")).containsOnly("kept");
  }

  @ParameterizedTest
  @EnumSource
  void namesAreDeletedLiterally(Site.Type type) throws IOException {
    List<String> kept = List.of("ab", "end", "start", "x", "a b", "line\nfeed", "a&b", "bell");
    List<String> stale =
        List.of(
            "a*",
            "end ",
            " start",
            "[x]",
            "{ab,x}",
            "a+b",
            "a%20b",
            "a?",
            "a#b",
            "a\\b",
            "a&amp;b",
            "<x>",
            "line\rfeed",
            "line\r\nfeed",
            "bell\3",
            "end\t",
            "end\u00a0");
    Site source = local().with("", kept);
    Site target = site(type).with("", kept).with("", stale);
    assertDeleted(mirror(source.uri(""), target.uri("")).exits(0), stale.size());
    assertThat(target.leaves("")).containsExactlyInAnyOrderElementsOf(kept);
  }

  @Test
  void keysThatLookLikePathsAreNotNormalised() throws IOException {
    Site target =
        bucket()
            .with("dst/", List.of("./kept", "/kept", "d/../kept", "../outside"))
            .with("outside");
    fake().faults().on(DELETE_OBJECTS).inject(Fault.error(501, "NotImplemented"));
    assertDeleted(mirrorOneFileTo(target).exits(0), 4);
    assertThat(target.names()).containsOnly("dst/kept", "outside");
  }

  private Run mirrorOneFileTo(Site target) throws IOException {
    return mirror("--max-delete=unlimited", local().with("kept").uri(""), target.uri("dst"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mv", "mirror"})
  void hardLinksThatAreBatchesApartGoInOneRun(String command) throws IOException {
    LocalSite site = local();
    site.with("old/", serialNames("m", 1200));
    site.with("old/a", "new/kept");
    Files.createLink(site.path("old/z"), site.path("old/a"));

    Run run =
        command.equals("mv")
            ? mv(site.uri("old"), site.uri("new"))
            : mirror("--max-delete=unlimited", site.uri("new"), site.uri("old"));

    assertDeleted(run.exits(0), 1202);
  }
}
