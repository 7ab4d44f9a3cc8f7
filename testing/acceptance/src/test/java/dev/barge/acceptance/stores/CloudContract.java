package dev.barge.acceptance.stores;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands must do with every object store when its server misbehaves. */
public abstract class CloudContract extends CommandContract {
  protected final FakeS3 cloud;

  protected CloudContract(FakeS3 cloud) {
    this.cloud = cloud;
  }

  /** What must never be shown or stored, of the site's settings. */
  protected abstract List<String> secrets();

  /** Whether the server takes a version with a delete. */
  protected boolean deletesByVersion() {
    return false;
  }

  /** Makes the server keep and report no CRC. */
  protected void forgetCrcs() {
    cloud.enable(Quirk.IGNORES_CHECKSUMS);
  }

  @AfterEach
  final void stopCloud() {
    cloud.close();
  }

  @Test
  void aSmallFileCostsAboutOneRequestAndARerunOnlyListings() throws IOException {
    Site source = local().with("", serialNames("d/f", 200));

    assertCounts(cp(source.uri(""), site.uri("t")), 200, 0, 0);
    assertThat(cloud.requests().count()).isLessThanOrEqualTo(210);

    cloud.requests().clear();
    assertCounts(cp(site.uri("t"), local().uri("")), 200, 0, 0);
    assertThat(cloud.requests().count()).isLessThanOrEqualTo(210);

    cloud.requests().clear();
    assertCounts(cp(source.uri(""), site.uri("t")), 0, 200, 0);
    assertThat(cloud.requests().count()).isLessThanOrEqualTo(5);
  }

  @Test
  void shortAndEmptyPagesLoseNothing() throws IOException {
    site.with("t/", List.of("a 1", "a+1", "a-b", "a.b", "a/b", "a0", "\uff5e", "\ud83d\ude00"));
    cloud.pageSize(2);
    cloud.enable(Quirk.EMPTY_PAGES);
    Site target = local();

    assertCounts(cp(site.uri("t"), target.uri("")), 8, 0, 0);

    assertThat(target.tree("")).isEqualTo(site.tree("t/"));
  }

  @Test
  void bitsThatFlipOnTheWayUpOrDownAreCaught() throws IOException {
    Site source = local().with("small");
    source.put("large", LARGE);
    List<FaultRule> flips =
        List.of(
            flipOnce(PUT_OBJECT, "t/small", Fault.flipUploadBit(3)),
            cloud.faults().on(UPLOAD_PART).times(1).inject(Fault.flipUploadBit(1 << 20)),
            flipOnce(GET_OBJECT, "t/small", Fault.flipDownloadBit(3)),
            flipOnce(GET_OBJECT, "t/large", Fault.flipDownloadBit(1 << 20)));
    Site otherCloud = bucket();

    assertCounts(cp(source.uri(""), site.uri("t")), 2, 0, 0);
    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
    assertCounts(cp(site.uri("t"), otherCloud.uri("")), 2, 0, 0);

    assertThat(otherCloud.tree("")).isEqualTo(source.tree(""));
    assertThat(flips).allMatch(rule -> rule.hits() == 1);
  }

  private FaultRule flipOnce(Operation operation, String key, Fault flip) {
    return cloud.faults().on(operation).key(key).times(1).inject(flip);
  }

  @Test
  void aCommitWhoseReplyIsLostStillEndsVerified() throws IOException {
    Site source = local();
    source.put("large", LARGE);
    FaultRule lost =
        cloud.faults().on(COMPLETE_MULTIPART_UPLOAD).times(1).inject(Fault.dropReply());

    assertCounts(cp(source.uri(""), site.uri("t")), 1, 0, 0);

    assertThat(lost.hits()).isOne();
    assertSameBytes(site.bytes("t/large"), LARGE);
    assertThat(site.leaves("t/")).containsExactly("large");
  }

  @Test
  void anOldObjectOutlastsUploadsThatAreAborted() throws IOException {
    byte[] old = new byte[LARGE.length];
    site.put("t/large", old);
    Site source = local();
    source.put("large", LARGE);
    forgetCrcs();
    cloud.faults().on(COMPLETE_MULTIPART_UPLOAD).inject(Fault.error(404, "NoSuchUpload"));

    assertCounts(cp(source.uri(""), site.uri("t")), 0, 0, 1);

    assertSameBytes(site.bytes("t/large"), old);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aVersionWrittenAfterTheLastLookIsNotDeleted(int files) throws IOException {
    assumeTrue(deletesByVersion());
    site.with("t/", serialNames("f", files));
    cloud
        .faults()
        .on(files == 1 ? DELETE_OBJECT : DELETE_OBJECTS)
        .times(1)
        .inject(Fault.before(request -> site.put("t/f0000", "newer")));
    if (files == 1) {
      cloud.faults().on(DELETE_OBJECTS).inject(Fault.accessDenied());
    }

    Run run = mv(site.uri("t"), local().uri("")).exits(1);

    assertDeleted(run, files - 1);
    assertThat(run.err()).contains("changed");
    assertThat(site.tree("t/")).isEqualTo(Map.of("f0000", "newer"));
  }

  @Test
  void anObjectThatIsReplacedBetweenRangesIsNeverBlended() throws IOException {
    site.put("t/large", LARGE);
    byte[] other = LARGE.clone();
    other[other.length - 1] ^= 1;
    cloud
        .faults()
        .on(GET_OBJECT)
        .after(1)
        .times(1)
        .inject(Fault.before(request -> site.put("t/large", other)));
    Site target = local();

    assertThat(cp(site.uri("t"), target.uri("")).exits(1).count("changed")).isOne();

    assertThat(target.leaves("")).isEmpty();
  }

  @Test
  void throttlingIsWaitedOutAndADenialIsNotRetried() throws IOException {
    Site source = local().with("", serialNames("f", 20));
    cloud.faults().on(PUT_OBJECT).times(10).inject(Fault.slowDown());
    cloud.faults().on(PUT_OBJECT).times(10).inject(Fault.tooManyRequests());
    assertCounts(cp(source.uri(""), site.uri("t")), 20, 0, 0);

    source.with("denied");
    FaultRule denial = cloud.faults().on(PUT_OBJECT).inject(Fault.accessDenied());
    assertCounts(cp(source.uri(""), site.uri("t")), 0, 20, 1);
    assertThat(denial.hits()).isOne();
  }

  @Test
  void noSecretIsShownOrStored() throws IOException {
    Site source = local().with("f");
    source.put("large", LARGE);
    cloud.faults().on(PUT_OBJECT, UPLOAD_PART).after(1).inject(Fault.accessDenied());
    Path kept = Files.createDirectory(scratch.resolve("kept"));

    Run run =
        cp(
                "-v",
                "--state-dir=" + kept,
                "--report=" + kept + "/r.csv",
                source.uri(""),
                site.uri("t"))
            .exits(1);

    StringBuilder all = new StringBuilder(run.out() + run.err());
    try (Stream<Path> files = Files.walk(kept)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    assertThat(all).contains("access denied").doesNotContain(secrets());
  }
}
