package dev.barge.acceptance;

import static dev.barge.testkit.s3.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.barge.testkit.s3.CosDialect;
import dev.barge.testkit.s3.FakeS3;
import dev.barge.testkit.s3.GcsDialect;
import dev.barge.testkit.s3.OssDialect;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageClassTest extends SiteFixture {
  private static final String OPTION = "--storage-class";
  private static final String HEADER = "x-amz-storage-class";

  private FakeS3 cloud;

  private Site in(String store) throws IOException {
    cloud =
        switch (store) {
          case "oss" -> FakeS3.start(new OssDialect());
          case "cos" -> FakeS3.start(new CosDialect());
          case "gcs" -> GcsSites.start(new GcsDialect());
          case "oci" -> FakeS3.start(OciSites.dialect());
          default -> FakeS3.start();
        };
    return adopt(
        switch (store) {
          case "oss" -> OssCosSites.oss(cloud, "data");
          case "cos" -> OssCosSites.cos(cloud, "data");
          case "gcs" -> GcsSites.bucket(cloud, "data");
          case "oci" -> OciSites.site(cloud, scratch);
          default -> new FakeSite(cloud, "data");
        });
  }

  @AfterEach
  void stopCloud() {
    if (cloud != null) {
      cloud.close();
    }
  }

  private String classOf(Site site, String name) {
    return cloud.headers(((BucketSite) site).bucket, name).get(HEADER);
  }

  @ParameterizedTest
  @CsvSource({
    "s3, fs.s3a.create.storage.class=STANDARD_IA, deep_archive, DEEP_ARCHIVE",
    "oss, fs.oss.storage.class=IA, cold-archive, ColdArchive",
    "cos, fs.cosn.storage.class=STANDARD_IA, archive, ARCHIVE",
    "gcs, fs.gs.create.storage.class=NEARLINE, archive, ARCHIVE",
    "oci, fs.oci.storage.tier=InfrequentAccess, archive, GLACIER"
  })
  void dataGetsTheClassAndBargesOwnFilesStayReadable(
      String store, String ownKey, String name, String stored) throws IOException {
    Site target = in(store);
    Site source = local().with("a.log", "b.log");
    String[] job = {"-D" + ownKey, OPTION, name, "--compact=1MiB", source.uri(""), target.uri("t")};

    mirror(job).exits(0);

    assertThat(target.names())
        .anyMatch(key -> key.contains(".barge-merged-"))
        .filteredOn(key -> stored.equals(classOf(target, key)))
        .singleElement(STRING)
        .endsWith(".log");
    assertThat(mirror(job).exits(0).count("copied")).isZero();
  }

  @ParameterizedTest
  @CsvSource({"oss, ColdArchive", "cos, MAZ_STANDARD", "gcs, NEARLINE", "oci, InfrequentAccess"})
  void aWrongNameIsRefusedWithTheRightOnes(String store, String right) throws IOException {
    Site target = in(store);

    assertThat(cp(OPTION, "GLACIER", local().with("f").uri(""), target.uri("t")).exits(2).err())
        .contains(OPTION + ": must be one of", right);
    assertThat(cloud.requests().count()).isZero();
  }

  @Test
  void theSourceMayHaveOtherClasses() throws IOException {
    Site source = in("gcs").with("t/f");
    FakeSite target = bucket();

    mv(OPTION, "GLACIER_IR", source.uri("t"), target.uri("t")).exits(0);

    assertThat(fake().headers(target.bucket, "t/f")).containsEntry(HEADER, "GLACIER_IR");
  }

  @Test
  void aServerOtherThanAmazonsDecidesWhichClassesItHas() throws IOException {
    Site target = in("s3");

    Run run = cp(OPTION, "Tape", local().with("f").uri(""), target.uri("t"));

    assertThat(run.exits(1).err()).contains("no such class", OPTION);
    assertThat(cloud.requests().of(PUT_OBJECT))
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
