package dev.barge.acceptance.faults;

import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Cloud;
import dev.barge.acceptance.support.CloudFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A listing that breaks its contract is never taken for all that there is. */
@Tag("slow")
class BrokenListingsTest extends CloudFixture {
  private static final List<String> NAMES = List.of("a", "b", "d/e");

  static Stream<Arguments> breaches() {
    List<Arguments> all = new ArrayList<>();
    for (Cloud cloud : Cloud.values()) {
      all.add(Arguments.of(cloud, "(?s).+", ""));
      all.add(Arguments.of(cloud, "(?s).+", "<html><body>Please log in</body></html>"));
      all.add(Arguments.of(cloud, "(?s).{9}\\z", ""));
      all.add(Arguments.of(cloud, "s(/|%2F)b", "other"));
    }
    for (Cloud cloud : List.of(Cloud.S3, Cloud.OSS, Cloud.COS)) {
      all.add(Arguments.of(cloud, "<IsTruncated>true</IsTruncated>", ""));
      all.add(Arguments.of(cloud, "<IsTruncated>true", "<IsTruncated>"));
      all.add(
          Arguments.of(
              cloud,
              "<Contents><Key>s(/|%2F)d.*</Contents>",
              "<CommonPrefixes><Prefix>s/d/</Prefix></CommonPrefixes>"));
      all.add(
          Arguments.of(
              cloud,
              "<Contents>.*</Contents>|<(NextContinuationToken|NextMarker)>[^<]*</\\1>",
              ""));
    }
    all.add(Arguments.of(Cloud.GCS, "\"items\":\\[[^]]*s/d/e[^]]*]", "\"prefixes\":[\"s/d/\"]"));
    all.add(Arguments.of(Cloud.GCS, "\"items\":\\[[^]]*s/d/e[^]]*]", "\"items\":{}"));
    all.add(Arguments.of(Cloud.GCS, "\"nextPageToken\":\"[^\"]*\"", "\"nextPageToken\":{}"));
    all.add(Arguments.of(Cloud.OCI, "\\{\"name\":\"s/d/e.*", "],\"prefixes\":[\"s/d/\"]}"));
    all.add(Arguments.of(Cloud.OCI, "\\[[^]]*s/d/e[^]]*]", "{}"));
    all.add(Arguments.of(Cloud.OCI, "(\"nextStartWith\":)\"[^\"]*\"", "$1\"s/a\""));
    return all.stream();
  }

  /** The source has two pages, of which the edit spoils one or both. */
  @ParameterizedTest
  @MethodSource("breaches")
  void aMirrorFailsAndDeletesNothing(Cloud cloud, String pattern, String replacement)
      throws IOException {
    Site target = targetOf(cloud);
    server
        .faults()
        .on(LIST_OBJECTS)
        .after(1)
        .inject(Fault.rewrite(page -> page.replaceAll(pattern, replacement)));

    Run run = mirror("-Dbarge.attempts=1", site.uri("s"), target.uri(""));

    assertThat(target.leaves("")).containsAll(NAMES);
    assertThat(run.exit()).isNotZero();
    assertThat(run.err()).contains(site.uri("s/"));
  }

  private Site targetOf(Cloud cloud) throws IOException {
    start(cloud);
    site.with("s/", NAMES);
    server.pageSize(2);
    return local().with("", NAMES);
  }

  @Test
  void aTokenIsFollowedThoughThePageClaimsToBeTheLast() throws IOException {
    Site target = targetOf(Cloud.S3);
    server
        .faults()
        .on(LIST_OBJECTS)
        .inject(Fault.rewrite(page -> page.replace("<IsTruncated>true", "<IsTruncated>false")));

    assertDeleted(mirror(site.uri("s"), target.uri("")).exits(0), 0);
  }

  @Test
  void aCosBucketWithMetadataAccelerationIsRefusedByName() throws IOException {
    Site target = targetOf(Cloud.COS);
    server.enable(Quirk.LISTS_ONE_LEVEL);

    Run from = mirror(site.uri("s"), target.uri(""));

    assertThat(target.leaves("")).containsAll(NAMES);
    assertThat(from.exits(2).err()).contains("metadata acceleration");
    assertThat(cp(target.uri(""), site.uri("new")).exits(2).err())
        .contains("metadata acceleration");
  }

  @ParameterizedTest
  @EnumSource
  void oneKeyIsLookedUpWithNoListing(Cloud cloud) throws IOException {
    start(cloud);
    site.with("d/f");

    assertCounts(cp(site.uri("d/f"), local().uri("")), 1, 0, 0);

    assertThat(server.requests().count(LIST_OBJECTS)).isZero();
  }

  @Test
  void backupsCostNoListingEach() throws IOException {
    start(Cloud.S3);
    List<String> names = serialNames("f", 20);
    site.with("t/", names);

    cp("--backup-dir=" + site.uri("old"), local().with("", names).uri(""), site.uri("t")).exits(0);

    assertThat(server.requests().count(LIST_OBJECTS)).isLessThan(names.size());
  }
}
