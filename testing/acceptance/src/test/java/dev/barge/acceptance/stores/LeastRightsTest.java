package dev.barge.acceptance.stores;

import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Cloud;
import dev.barge.acceptance.support.CloudFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Action;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.AzureSite;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;

/** Named files go up with only the right to put, and down with only the right to get. */
@Tag("slow")
class LeastRightsTest extends CloudFixture {
  /** A store, as it is reached in a test. */
  enum Service {
    MINIO,
    AZURE,
    S3,
    OSS,
    COS,
    GCS,
    OCI
  }

  /** Seen with every right. */
  private Site remote;

  private final List<String> login = new ArrayList<>();

  private void allowOnly(Service service, boolean put) throws IOException {
    switch (service) {
      case MINIO -> {
        ServerSite bucket = (ServerSite) site(Site.Type.MINIO);
        remote = adopt(bucket.allowedOnly(put ? "s3:PutObject" : "s3:GetObject"));
      }
      case AZURE -> {
        AzureSite container = AzureSite.create();
        remote = container;
        container
            .settings()
            .forEach(
                (key, value) -> {
                  if (key.contains("endpoint")) {
                    login.add("-D" + key + "=" + value);
                  }
                });
        login.add("-Dfs.azure.account.auth.type=SAS");
        login.add(
            "-Dfs.azure.sas.fixed.token=" + container.sas(put ? "w" : "r", Duration.ofHours(1)));
      }
      default -> {
        start(Cloud.valueOf(service.name()));
        remote = site;
        List<Operation> allowed =
            put
                ? List.of(
                    PUT_OBJECT,
                    Operation.CREATE_MULTIPART_UPLOAD,
                    UPLOAD_PART,
                    COMPLETE_MULTIPART_UPLOAD,
                    Operation.GET_BUCKET_VERSIONING)
                : List.of(HEAD_OBJECT, GET_OBJECT);
        if (service == Service.S3) {
          for (Action action : Action.values()) {
            if (action != (put ? Action.PUT_OBJECT : Action.GET_OBJECT)) {
              server.accounts().deny(FakeS3.KEY, action);
            }
          }
        } else {
          server
              .faults()
              .onAnything()
              .where(
                  request ->
                      request.operation() != Operation.ASSUME_ROLE
                          && !allowed.contains(request.operation()))
              .inject(
                  service == Service.OCI
                      ? Fault.error(404, "BucketNotFound")
                      : Fault.accessDenied());
        }
      }
    }
  }

  /**
   * Keys that may only put cannot abort, and MinIO would list these in every other test's bucket.
   */
  @AfterEach
  void abortUploads() {
    if (remote instanceof ServerSite real) {
      S3Client s3 = real.server.client();
      for (var upload : s3.listMultipartUploads(request -> request.bucket(real.bucket)).uploads()) {
        s3.abortMultipartUpload(
            request -> request.bucket(real.bucket).key(upload.key()).uploadId(upload.uploadId()));
      }
    }
  }

  private Run copy(String... arguments) {
    return cp(Stream.concat(login.stream(), Stream.of(arguments)).toArray(String[]::new));
  }

  private String filesFrom(List<String> names) throws IOException {
    return "--files-from=" + Files.write(Files.createTempFile(scratch, "names", ""), names);
  }

  @ParameterizedTest
  @EnumSource
  void namedFilesGoUp(Service service) throws IOException {
    allowOnly(service, /* put= */ true);
    Site source = local().with("a", "b", "d/c");

    assertCounts(copy(source.uri("a"), remote.uri("one")), 1, 0, 0);
    assertCounts(copy(source.uri("a"), source.uri("b"), remote.uri("two/")), 2, 0, 0);
    assertCounts(copy(filesFrom(List.of("a", "d/c")), source.uri(""), remote.uri("list")), 2, 0, 0);

    assertThat(remote.tree(""))
        .isEqualTo(
            Map.of("one", "a", "two/a", "a", "two/b", "b", "list/a", "a", "list/d/c", "d/c"));
  }

  @ParameterizedTest
  @EnumSource
  void whatCannotBeSeenIsReplacedOnlyByOverwrite(Service service) throws IOException {
    allowOnly(service, /* put= */ true);
    remote.put("t/a", "only copy");
    Site source = local().with("a", "b");

    Run plain = copy(source.uri("a"), source.uri("b"), remote.uri("t/"));
    assertCounts(plain, 1, 0, 1);
    assertThat(plain.err()).contains("is taken", "--overwrite");
    copy("--no-clobber", source.uri("a"), remote.uri("t/a")).exits(0);
    assertThat(
            copy(
                    "--overwrite",
                    "--backup-dir=" + remote.uri("old"),
                    source.uri("a"),
                    remote.uri("t/a"))
                .exit())
        .isNotZero();
    assertThat(
            mv(Stream.concat(login.stream(), Stream.of(source.uri("a"), remote.uri("t/a")))
                    .toArray(String[]::new))
                .exit())
        .isNotZero();
    assertThat(remote.tree("t/")).containsEntry("a", "only copy");

    assertCounts(copy("--overwrite", source.uri("a"), remote.uri("t/a")), 1, 0, 0);
    assertCounts(
        copy("--overwrite", filesFrom(List.of("a", "b")), source.uri(""), remote.uri("t")),
        2,
        0,
        0);
    assertThat(remote.tree("t/")).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 20 << 20})
  void standardInputIsHeldToTheSameRules(int length) throws IOException {
    allowOnly(Service.MINIO, /* put= */ true);
    remote.put("taken", "only copy");
    byte[] bytes = Site.noise(length);

    assertCounts(withInput(bytes, () -> copy("-", remote.uri("free"))), 1, 0, 0);
    Run plain = withInput(bytes, () -> copy("-", remote.uri("taken")));
    assertCounts(withInput(bytes, () -> copy("--no-clobber", "-", remote.uri("taken"))), 0, 1, 0);
    assertThat(remote.tree("")).containsEntry("taken", "only copy");
    assertCounts(withInput(bytes, () -> copy("--overwrite", "-", remote.uri("taken"))), 1, 0, 0);

    assertThat(plain.exits(1).err()).contains("is taken", "--overwrite");
    assertThat(remote.tree("").values())
        .containsExactly(Site.describe(bytes), Site.describe(bytes));
  }

  @ParameterizedTest
  @EnumSource
  void aFileInPartsIsHeldToTheSameRules(Service service) throws IOException {
    allowOnly(service, /* put= */ true);
    remote.put("taken", "only copy");
    Site source = local();
    source.put(
        "large", service == Service.GCS || service == Service.OCI ? CommandContract.LARGE : PARTS);

    // Google's uploads in parts take no condition.
    copy(source.uri("large"), remote.uri("free")).exits(service == Service.GCS ? 1 : 0);
    assertThat(copy(source.uri("large"), remote.uri("taken")).exits(1).err())
        .contains("--overwrite");
    assertThat(remote.tree("")).containsEntry("taken", "only copy");

    copy("--overwrite", source.uri("large"), remote.uri("taken")).exits(0);
    assertThat(remote.tree("")).containsEntry("taken", source.tree("").get("large"));
  }

  @ParameterizedTest
  @CsvSource({"S3, IGNORES_CONDITIONS", "S3, REJECTS_CONDITIONS", "OSS, VERSIONING"})
  void aServerThatMayNotGuardTheNameGetsNothingUnseen(Service service, Quirk quirk)
      throws IOException {
    allowOnly(service, /* put= */ true);
    server.enable(quirk);
    remote.put("a", "only copy");
    Site source = local().with("a");

    assertThat(copy(source.uri("a"), remote.uri("a")).exits(1).err())
        .contains("GetObject", "--overwrite");
    assertThat(remote.tree("")).containsEntry("a", "only copy");
    copy("--overwrite", source.uri("a"), remote.uri("a")).exits(0);
  }

  @ParameterizedTest
  @EnumSource
  void namedFilesComeDown(Service service) throws IOException {
    allowOnly(service, /* put= */ false);
    remote.with("s/a", "s/d/c").put("s/empty", "");
    Site target = local().with("one");

    copy("--overwrite", remote.uri("s/a"), target.uri("one")).exits(0);
    assertCounts(copy(remote.uri("s/a"), remote.uri("s/empty"), target.uri("two/")), 2, 0, 0);
    Run listed =
        copy(
            filesFrom(List.of("a", "d/c", "empty", "missing")),
            remote.uri("s"),
            target.uri("list"));

    assertCounts(listed, 3, 0, 1);
    assertThat(listed.err()).contains("s/missing");
    assertThat(target.tree("list/")).isEqualTo(remote.tree("s/"));
    assertThat(target.tree("")).containsEntry("one", "s/a").containsEntry("two/empty", "");
  }

  @ParameterizedTest
  @CsvSource({"MINIO, s3:ListBucket", "S3, s3:ListBucket", "AZURE, permission l"})
  void aDirectoryStillTakesTheRightToList(Service service, String right) throws IOException {
    allowOnly(service, /* put= */ false);
    remote.with("s/a");

    assertThat(copy(remote.uri("s"), local().uri("")).exits(2).err())
        .contains(right, "Request id: ");
    assertThat(copy(local().with("f").uri(""), remote.uri("t")).exits(2).err()).contains(right);
    assertThat(copy(remote.uri("missing"), local().uri("")).exits(2).err())
        .containsAnyOf("No file has this name", "a file that exists");
  }

  @Test
  void aLongListOfNamesNeedsNoListingEither() throws IOException {
    allowOnly(Service.S3, /* put= */ false);
    List<String> names = serialNames("f", 1001);
    remote.with("s/", names);

    assertCounts(
        copy("--dry-run", filesFrom(names), remote.uri("s/"), local().uri("")), 1001, 0, 0);
  }

  @Test
  void attributesGoUpWithTheRightToPutAlone() throws IOException {
    allowOnly(Service.MINIO, /* put= */ true);
    Site source = local().with("a", "d/c");

    Run run = copy("--preserve", filesFrom(List.of("a", "d/c")), source.uri(""), remote.uri("t"));

    assertCounts(run, 2, 0, 0);
  }

  @Test
  void withTheRightsToGetAndPutARerunComparesAsUsual() throws IOException {
    remote =
        adopt(((ServerSite) site(Site.Type.MINIO)).allowedOnly("s3:GetObject", "s3:PutObject"));
    Site source = local().with("a", "b");
    String names = filesFrom(List.of("a", "b"));
    assertCounts(cp(names, source.uri(""), remote.uri("t")), 2, 0, 0);
    source.put("b", "a newer text");

    assertThat(cp(names, source.uri(""), remote.uri("t")).exits(0).count("skipped")).isOne();
    assertThat(remote.tree("t/")).isEqualTo(source.tree(""));
  }

  @Test
  void aMissingKeyThatIsDeniedIsFoundMissingByListing() throws IOException {
    start(Cloud.S3);
    server.enable(Quirk.DENIES_MISSING_KEYS);
    site.with("t/", serialNames("f", 60));
    Site source = local().with("f");
    source.put("large", PARTS);

    assertDeleted(mv(source.uri("f"), site.uri("t/f")).exits(0), 1);
    server.faults().on(COMPLETE_MULTIPART_UPLOAD).inject(Fault.error(404, "NoSuchUpload"));
    assertThat(cp(source.uri("large"), site.uri("t/")).exits(1).err())
        .contains("aborted the upload");
  }
}
