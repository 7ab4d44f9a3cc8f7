package dev.barge.acceptance.copy;

import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.barge.acceptance.support.Cloud;
import dev.barge.acceptance.support.CloudFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageClassTest extends CloudFixture {
  private static final String OPTION = "--storage-class";
  private static final String HEADER = "x-amz-storage-class";

  private String classOf(String name) {
    return server.headers(site.bucket, name).get(HEADER);
  }

  @ParameterizedTest
  @CsvSource({
    "S3, fs.s3a.create.storage.class=STANDARD_IA, deep_archive, DEEP_ARCHIVE",
    "OSS, fs.oss.storage.class=IA, cold-archive, ColdArchive",
    "COS, fs.cosn.storage.class=STANDARD_IA, archive, ARCHIVE",
    "GCS, fs.gs.create.storage.class=NEARLINE, archive, ARCHIVE",
    "OCI, fs.oci.storage.tier=InfrequentAccess, archive, GLACIER"
  })
  void dataGetsTheClassAndBargesOwnFilesStayReadable(
      Cloud cloud, String ownKey, String name, String stored) throws IOException {
    start(cloud);
    Site source = local().with("a.log", "b.log");
    String[] job = {"-D" + ownKey, OPTION, name, "--compact=1MiB", source.uri(""), site.uri("t")};

    mirror(job).exits(0);

    assertThat(site.names())
        .anyMatch(key -> key.contains(".barge-merged-"))
        .filteredOn(key -> stored.equals(classOf(key)))
        .singleElement(STRING)
        .endsWith(".log");
    assertThat(mirror(job).exits(0).count("copied")).isZero();
  }

  @ParameterizedTest
  @CsvSource({"OSS, ColdArchive", "COS, MAZ_STANDARD", "GCS, NEARLINE", "OCI, InfrequentAccess"})
  void aWrongNameIsRefusedWithTheRightOnes(Cloud cloud, String right) throws IOException {
    start(cloud);

    assertThat(cp(OPTION, "GLACIER", local().with("f").uri(""), site.uri("t")).exits(2).err())
        .contains(OPTION + ": must be one of", right);
    assertThat(server.requests().count()).isZero();
  }

  @Test
  void theSourceMayHaveOtherClasses() throws IOException {
    start(Cloud.GCS);
    site.with("t/f");
    FakeSite target = bucket();

    mv(OPTION, "GLACIER_IR", site.uri("t"), target.uri("t")).exits(0);

    assertThat(fake().headers(target.bucket, "t/f")).containsEntry(HEADER, "GLACIER_IR");
  }

  @Test
  void aServerOtherThanAmazonsDecidesWhichClassesItHas() throws IOException {
    start(Cloud.S3);

    Run run = cp(OPTION, "Tape", local().with("f").uri(""), site.uri("t"));

    assertThat(run.exits(1).err()).contains("no such class", OPTION, "Request id: ");
    assertThat(server.requests().of(PUT_OBJECT))
        .extracting(request -> request.header(HEADER))
        .containsOnly("Tape");
  }

  @Test
  void aFileSystemRefusesIt() throws IOException {
    Site target = local();

    assertThat(cp(OPTION, "STANDARD", local().with("f").uri(""), target.uri("t")).exits(2).err())
        .contains(OPTION + ": is for a target in an object store");
    assertThat(target.names()).isEmpty();
  }
}
