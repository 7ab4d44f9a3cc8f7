package dev.barge.acceptance.stores.s3;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.CREATE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART_COPY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.stores.CloudContract;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.OssCosMetadataMock;
import dev.barge.testkit.objectstore.AccessKey;
import dev.barge.testkit.objectstore.Action;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.OssCosDialect;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands must do with a store that reports a CRC-64 and cannot refuse on it. */
abstract class OssCosContract<D extends OssCosDialect> extends CloudContract {
  /** Three parts, the least that is split. */
  static final byte[] SPLIT = Site.noise((16 << 20) + 5);

  static final List<String> ODD_NAMES = List.of("a b+c%20&=\u00e9~*", "d/e", "d/f.", "z");

  final D dialect;

  OssCosContract(D dialect) {
    super(FakeS3.start(dialect));
    this.dialect = dialect;
  }

  abstract FakeSite siteIn(FakeS3 server, String name);

  abstract D newDialect();

  /** An option for the site's bucket alone. The name has no prefix. */
  abstract String option(String name, String value);

  /** The options that give these keys; or, if the fields are empty, take the site's back. */
  abstract List<String> keyOptions(AccessKey key);

  abstract List<String> roleOptions(URI metadataService);

  abstract String archiveClass();

  abstract int maxKeyBytes();

  @Override
  protected Site newSite() {
    return siteIn(cloud, "data");
  }

  @Override
  protected List<String> secrets() {
    return List.of(FakeS3.KEY.secret());
  }

  @Override
  protected void forgetCrcs() {
    dialect.omitCrc(Operation.values());
  }

  String bucketName() {
    return ((FakeSite) site).bucket;
  }

  Run cp(List<String> options, String source, String target) {
    return cp(Stream.concat(options.stream(), Stream.of(source, target)).toArray(String[]::new));
  }

  /** Copies, and returns the rows of the report. */
  private List<String> report(String source, String target) throws IOException {
    Path report = Files.createTempDirectory(scratch, "report").resolve("r.jsonl");
    cp("--report", report.toString(), source, target).exits(0);
    return Files.readAllLines(report);
  }

  private Site smallAndSplit() throws IOException {
    Site source = local().with("small");
    source.put("split", SPLIT);
    return source;
  }

  @Test
  void uploadsAreVerifiedByCrc64WithNoMd5OfPartsAndNoFurtherRequest() throws IOException {
    assertThat(report(smallAndSplit().uri(""), site.uri("t")))
        .hasSize(2)
        .allMatch(row -> row.contains("\"server-crc64\""));

    assertThat(cloud.requests().of(UPLOAD_PART))
        .hasSize(3)
        .allMatch(put -> put.header("content-md5").isEmpty());
    assertThat(cloud.requests().of(HEAD_OBJECT, GET_OBJECT))
        .noneMatch(request -> request.key().startsWith("t/"));
  }

  @Test
  void aDamagedUploadNeverReplacesTheOldObject() throws IOException {
    site.put("t/f", "the old one");
    cloud.faults().on(PUT_OBJECT).inject(Fault.flipUploadBit(0));

    Run run = cp("-Dbarge.attempts=3", local().with("f").uri(""), site.uri("t"));

    assertCounts(run, 0, 0, 1);
    assertThat(run.err()).contains("damaged bytes");
    assertThat(site.tree("t/")).isEqualTo(Map.of("f", "the old one"));
  }

  @Test
  void aRivalsObjectIsNotWithdrawnInPlaceOfADamagedOne() throws IOException {
    dialect.damageCompletions(100);
    cloud
        .faults()
        .on(HEAD_OBJECT, DELETE_OBJECT)
        .key("t/split")
        .inject(Fault.before(request -> site.put("t/split", "a rival's")));

    assertCounts(cp(smallAndSplit().uri(""), site.uri("t")), 1, 0, 1);

    assertThat(site.tree("t/")).containsEntry("split", "a rival's");
  }

  @Test
  void aDamagedPartIsNeverPublishedThoughNoCrcIsReported() throws IOException {
    forgetCrcs();
    Site source = local();
    source.put("split", SPLIT);
    cloud.faults().on(UPLOAD_PART).times(1).inject(Fault.flipUploadBit(1));

    assertCounts(cp(source.uri(""), site.uri("t")), 1, 0, 0);

    assertThat(cloud.requests().count(COMPLETE_MULTIPART_UPLOAD)).isOne();
    assertSameBytes(site.bytes("t/split"), SPLIT);
  }

  @Test
  void aKeyWithAControlCharacterIsUploadedInPartsAndResumed() throws IOException {
    Site source = local();
    source.put("a\u0001b", SPLIT);
    cloud.faults().on(COMPLETE_MULTIPART_UPLOAD).times(1).inject(Fault.accessDenied());
    assertCounts(cp(source.uri(""), site.uri("t")), 0, 0, 1);

    Run run = cp(source.uri(""), site.uri("t")).exits(0);

    assertThat(run.count("bytesResumed")).isEqualTo(SPLIT.length);
    assertSameBytes(site.bytes("t/a\u0001b"), SPLIT);
    assertThat(cloud.openUploads(bucketName())).isEmpty();
    assertThat(
            cloud
                .requests()
                .of(CREATE_MULTIPART_UPLOAD, Operation.LIST_PARTS, COMPLETE_MULTIPART_UPLOAD))
        .allMatch(request -> "url".equals(request.query().get("encoding-type")));
  }

  @Test
  void aDamagedObjectIsResentWithoutTheRightToReadOrDelete() throws IOException {
    cloud.accounts().deny(FakeS3.KEY, Action.GET_OBJECT, Action.DELETE_OBJECT);
    cloud.faults().on(PUT_OBJECT).times(1).inject(Fault.flipUploadBit(0));

    assertCounts(cp(local().with("f").uri(""), site.uri("t")), 1, 0, 0);

    assertThat(site.bytes("t/f")).asString().isEqualTo("f");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWrongWholeCrcForcesAResend(boolean inTheReply) throws IOException {
    if (!inTheReply) {
      dialect.omitCrc(COMPLETE_MULTIPART_UPLOAD);
    }
    dialect.damageCompletions(1);

    assertCounts(cp(smallAndSplit().uri(""), site.uri("t")), 2, 0, 0);

    assertThat(cloud.requests().count(COMPLETE_MULTIPART_UPLOAD)).isEqualTo(2);
    assertSameBytes(site.bytes("t/split"), SPLIT);
  }

  @Test
  void aReplacementThatIsWithdrawnIsSentAgain() throws IOException {
    site.put("t/split", "the old one");
    dialect.damageCompletions(1);

    assertCounts(cp("--overwrite", smallAndSplit().uri(""), site.uri("t")), 2, 0, 0);

    assertSameBytes(site.bytes("t/split"), SPLIT);
  }

  @Test
  void anObjectThatIsAlwaysPutTogetherWronglyIsRemoved() throws IOException {
    dialect.damageCompletions(100);

    Run run = cp(smallAndSplit().uri(""), site.uri("t"));

    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains("checksum mismatch");
    assertThat(site.names()).containsExactly("t/small");
  }

  @Test
  void aServerThatReportsNoCrcIsCheckedByMd5() throws IOException {
    dialect.omitCrc(Operation.values());
    Site source = smallAndSplit();
    FaultRule flip =
        cloud.faults().on(UPLOAD_PART).after(2).times(1).inject(Fault.flipUploadBit(1));

    assertThat(report(source.uri(""), site.uri("t")))
        .hasSize(2)
        .anyMatch(row -> row.contains("\"server-md5\""));

    assertThat(flip.hits()).isOne();
    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
  }

  @Test
  void theServerCopiesObjectsAndPartsBetweenBuckets() throws IOException {
    site.with("t/", ODD_NAMES);
    cloud.putSynthetic(bucketName(), "t/huge", (1L << 30) + 5, 1);
    FakeSite other = adopt(siteIn(cloud, "other"));

    List<String> rows = report(site.uri("t"), other.uri(""));

    assertThat(rows).hasSize(5).allMatch(row -> row.contains("crc64xz:"));
    assertThat(cloud.requests().count(GET_OBJECT, PUT_OBJECT, UPLOAD_PART)).isZero();
    assertThat(cloud.crc32c(other.bucket, "huge")).isEqualTo(cloud.crc32c(bucketName(), "t/huge"));
    assertThat(other.names()).containsAll(ODD_NAMES);
  }

  @Test
  void copiedAndRelayedPartsAddUpToTheSourcesChecksum() throws IOException {
    cloud.putSynthetic(bucketName(), "t/huge", (1L << 30) + 5, 1);
    cloud.faults().on(UPLOAD_PART_COPY).after(3).times(1).inject(Fault.accessDenied());
    Pattern crc64 = Pattern.compile("crc64xz:\\w+");

    Matcher mixed = crc64.matcher(report(site.uri("t"), site.uri("u")).get(0));
    Matcher copied = crc64.matcher(report(site.uri("t"), site.uri("v")).get(0));

    assertThat(cloud.requests().count(UPLOAD_PART)).isOne();
    assertThat(mixed.find() && copied.find()).isTrue();
    assertThat(mixed.group()).isEqualTo(copied.group());
    assertThat(cloud.crc32c(bucketName(), "u/huge"))
        .isEqualTo(cloud.crc32c(bucketName(), "t/huge"));
  }

  @Test
  void aPartWhoseCrcTheServerDoesNotTellIsSentByTheClient() throws IOException {
    cloud.putSynthetic(bucketName(), "t/huge", (1L << 30) + 5, 1);
    dialect.omitCrc(UPLOAD_PART_COPY, Operation.LIST_PARTS);
    // Ends the job at the first such part, since the fake would have to hold them all.
    FaultRule sent = cloud.faults().on(UPLOAD_PART).inject(Fault.error(400, "InvalidArgument"));

    assertCounts(cp("-Dbarge.concurrency.max=1", site.uri("t"), site.uri("u")), 0, 0, 1);

    assertThat(List.of(cloud.requests().count(UPLOAD_PART_COPY), sent.hits()))
        .containsExactly(1, 1);
  }

  @Test
  void oneBucketNameOnTwoEndpointsIsTwoBuckets() throws IOException {
    try (FakeS3 far = FakeS3.start(newDialect())) {
      Site there = siteIn(far, "data");
      site.with("t/f");
      List<String> options = new ArrayList<>();
      there.settings().forEach((key, value) -> options.add("--dst-conf=" + key + "=" + value));

      assertCounts(cp(options, site.uri("t"), there.uri("t")), 1, 0, 0);

      assertThat(there.tree("")).isEqualTo(site.tree(""));
      assertThat(far.requests().count(COPY_OBJECT)).isZero();
      assertThat(cloud.requests().count(COPY_OBJECT, PUT_OBJECT)).isZero();
    }
  }

  @Test
  void anArchivedObjectIsSkippedAsATargetAndNeedsRestoringAsASource() throws IOException {
    Site source = local().with("cold", "thawed");
    cp(
            option("storage.class", archiveClass().toLowerCase(Locale.ROOT)),
            source.uri(""),
            site.uri("t"))
        .exits(0);
    assertThat(cloud.headers(bucketName(), "t/cold"))
        .containsEntry("x-amz-storage-class", archiveClass());
    cloud.requests().clear();
    assertCounts(cp("--state-dir", scratch + "/new", source.uri(""), site.uri("t")), 0, 2, 0);
    assertThat(cloud.requests().count(GET_OBJECT, PUT_OBJECT, COPY_OBJECT)).isZero();
    dialect.restore(bucketName(), "t/thawed");
    Site target = local();
    target.put("cold", "an older copy");

    Run run = mirror(site.uri("t"), target.uri(""));

    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains("t/cold", "archived", "Restore it");
    assertThat(target.tree("")).isEqualTo(Map.of("cold", "an older copy", "thawed", "thawed"));
  }

  @Test
  void anUnknownClassIsRefusedWithTheChoices() throws IOException {
    Run run = cp(option("storage.class", "GLACIER"), local().with("f").uri(""), site.uri("t"));

    assertThat(run.exits(2).err()).contains("storage.class", archiveClass());
    assertThat(cloud.requests().count()).isZero();
  }

  private void expireKeysAt(Operation operation) {
    cloud
        .faults()
        .on(operation)
        .after(1)
        .times(1)
        .inject(Fault.before(request -> cloud.accounts().expireTemporaryKeys()));
  }

  @Test
  void aFixedTokenThatExpiresFailsByNameAndTheUploadIsResumed() throws IOException {
    Site source = local();
    source.put("split", SPLIT);
    AccessKey key = cloud.accounts().addTemporaryKey();
    expireKeysAt(UPLOAD_PART);
    List<String> options = new ArrayList<>(keyOptions(key));
    options.addAll(List.of("-v", "-Dbarge.concurrency.max=1"));

    Run run = cp(options, source.uri(""), site.uri("t")).exits(1);

    assertThat(run.err()).contains("have expired").doesNotContain(key.secret(), key.sessionToken());
    assertThat(cp(source.uri(""), site.uri("t")).exits(0).count("bytesResumed")).isPositive();
    assertSameBytes(site.bytes("t/split"), SPLIT);
  }

  @ParameterizedTest
  @EnumSource(names = {"UPLOAD_PART", "HEAD_OBJECT"})
  void aRolesKeysAreFetchedAgainWhenTheyExpire(Operation midway) throws IOException {
    Site local = local();
    boolean upload = midway == UPLOAD_PART;
    (upload ? local : site).put("t/split", SPLIT);
    expireKeysAt(midway);
    try (var metadata = new OssCosMetadataMock(cloud.accounts()::addTemporaryKey)) {
      List<String> options = new ArrayList<>(keyOptions(new AccessKey("", "", "")));
      options.addAll(roleOptions(metadata.endpoint()));

      assertCounts(
          cp(options, (upload ? local : site).uri("t"), (upload ? site : local).uri("t")), 1, 0, 0);

      assertThat(metadata.credentialsServed()).isEqualTo(2);
    }
    assertThat(site.tree("")).isEqualTo(local.tree(""));
    assertThat(cloud.requests().count(CREATE_MULTIPART_UPLOAD)).isEqualTo(upload ? 1 : 0);
  }

  @Test
  void missingOrWrongKeysAreRefusedWithTheCure() throws IOException {
    List<String> options = new ArrayList<>(keyOptions(new AccessKey("", "", "")));
    options.addAll(roleOptions(URI.create("http://127.0.0.1:1")));
    String target = local().uri("");

    assertThat(cp(options, site.uri(""), target).exits(2).err())
        .contains("no keys are set", "Set fs.");
    assertThat(
            cp(keyOptions(new AccessKey(FakeS3.KEY.id(), "mistyped", "")), site.uri(""), target)
                .exits(2)
                .err())
        .contains("keys were refused", "SignatureDoesNotMatch");
  }

  @Test
  void mirrorDeletesInOneBatchWithAnMd5() throws IOException {
    site.with("t/", serialNames("stale", 30));

    assertDeleted(mirror(local().with("kept").uri(""), site.uri("t")).exits(0), 30);

    assertThat(cloud.requests().of(DELETE_OBJECTS))
        .singleElement()
        .matches(batch -> !batch.header("content-md5").isEmpty());
    assertThat(cloud.requests().of(DELETE_OBJECT)).noneMatch(one -> one.key().contains("stale"));
    assertThat(site.names()).containsExactly("t/kept");
  }

  @Test
  void theWholeObjectIsNeverTakenForARange() throws IOException {
    site.put("t/split", SPLIT);
    cloud.enable(Quirk.IGNORES_RANGE);
    Site target = local();

    assertThat(cp(site.uri("t"), target.uri("")).exits(1).err()).contains("did not send the range");

    assertThat(target.leaves("")).isEmpty();
  }

  @Test
  void namesAndMetadataThatDoNotFitFailByNameAndTheRestIsKept() throws IOException {
    FakeSite amazon = bucket();
    String longest = "n".repeat(maxKeyBytes());
    amazon.with(longest, longest + "n", "\\rooted", "a//b", "a/./b", "a/../b");
    byte[] text = {'x'};
    fake().put(amazon.bucket, "under", text, Map.of("x-amz-meta-job_id", "7"));
    fake()
        .put(
            amazon.bucket,
            "kept",
            text,
            Map.of("x-amz-meta-job-id", "7  8", "content-encoding", "gzip"));

    Run run = cp(amazon.uri(""), site.uri(""));

    assertCounts(run, 5, 0, 3);
    assertThat(run.err()).contains("at most " + maxKeyBytes(), "cannot start with", "\"job_id\"");
    assertThat(site.names()).containsExactlyInAnyOrder(longest, "kept", "a//b", "a/./b", "a/../b");
    assertCounts(cp(site.uri("kept"), amazon.uri("back")), 1, 0, 0);
    assertThat(fake().headers(amazon.bucket, "back"))
        .containsEntry("x-amz-meta-job-id", "7  8")
        .containsEntry("content-encoding", "gzip")
        .doesNotContainKey("content-disposition");
  }

  /** Has Barge write the files that a vendor's SDK is to read, and returns them by key. */
  SortedMap<String, byte[]> writeForSdk() throws IOException {
    Site source = local().with("", ODD_NAMES);
    source.put("split", SPLIT);
    cp(source.uri(""), site.uri("barge")).exits(0);
    cloud.pageSize(2);
    SortedMap<String, byte[]> files = new TreeMap<>();
    for (String name : source.leaves("")) {
      files.put("barge/" + name, source.bytes(name));
    }
    return files;
  }
}
