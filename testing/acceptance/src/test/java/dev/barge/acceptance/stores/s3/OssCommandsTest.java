package dev.barge.acceptance.stores.s3;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.oss.ClientBuilderConfiguration;
import com.aliyun.oss.OSS;
import com.aliyun.oss.OSSClientBuilder;
import com.aliyun.oss.common.auth.DefaultCredentialProvider;
import com.aliyun.oss.common.comm.SignVersion;
import com.aliyun.oss.common.utils.CRC64;
import com.aliyun.oss.model.CompleteMultipartUploadRequest;
import com.aliyun.oss.model.DeleteObjectsRequest;
import com.aliyun.oss.model.GetObjectRequest;
import com.aliyun.oss.model.InitiateMultipartUploadRequest;
import com.aliyun.oss.model.ListObjectsV2Request;
import com.aliyun.oss.model.ListObjectsV2Result;
import com.aliyun.oss.model.OSSObject;
import com.aliyun.oss.model.PartETag;
import com.aliyun.oss.model.UploadPartRequest;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.AccessKey;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.OssDialect;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OssCommandsTest extends OssCosContract<OssDialect> {
  private final List<OSS> clients = new ArrayList<>();

  OssCommandsTest() {
    super(new OssDialect());
  }

  @Override
  FakeSite siteIn(FakeS3 server, String name) {
    return OssCosSites.oss(server, name);
  }

  @Override
  OssDialect newDialect() {
    return new OssDialect();
  }

  @Override
  String option(String name, String value) {
    return "-Dfs.oss.bucket.data." + name + "=" + value;
  }

  @Override
  List<String> keyOptions(AccessKey key) {
    return List.of(
        option("accessKeyId", key.id()),
        option("accessKeySecret", key.secret()),
        option("securityToken", key.sessionToken()));
  }

  @Override
  List<String> roleOptions(URI metadataService) {
    return List.of(
        "-Dfs.oss.credentials.provider=com.aliyun.jindodata.oss.auth.EcsStsCredentialsProvider",
        "-Dfs.oss.metadata.endpoint=" + metadataService);
  }

  @Override
  String archiveClass() {
    return "DeepColdArchive";
  }

  @Override
  int maxKeyBytes() {
    return 1023;
  }

  @Test
  void aCopyToCosCatchesDamageOnBothLegsAndVerifiesWithoutReading() throws IOException {
    try (FakeS3 tencent = FakeS3.start(new CosDialect())) {
      Site cos = adopt(OssCosSites.cos(tencent, "data"));
      site.with("t/small").put("t/split", SPLIT);
      List<FaultRule> flips =
          List.of(
              cloud
                  .faults()
                  .on(GET_OBJECT)
                  .key("t/small")
                  .times(1)
                  .inject(Fault.flipDownloadBit(1)),
              cloud
                  .faults()
                  .on(GET_OBJECT)
                  .key("t/split")
                  .times(1)
                  .inject(Fault.flipDownloadBit(1)),
              tencent.faults().on(PUT_OBJECT).times(1).inject(Fault.flipUploadBit(2)),
              tencent.faults().on(UPLOAD_PART).times(1).inject(Fault.flipUploadBit(2)));

      assertCounts(cp(site.uri("t"), cos.uri("")), 2, 0, 0);

      assertThat(flips).allMatch(rule -> rule.hits() == 1);
      assertThat(cos.tree("")).isEqualTo(site.tree("t/"));
      cloud.requests().clear();
      assertThat(verify(site.uri("t"), cos.uri("")).exits(0).count("matched")).isEqualTo(2);
      assertThat(cloud.requests().count(GET_OBJECT) + tencent.requests().count(GET_OBJECT))
          .isZero();
    }
  }

  @Test
  void theBlocksOfOssHdfsAreNeverWrittenOrDeleted() throws IOException {
    site.with(".dlsdata/a", ".dlsdata/b", "stale");
    Site source = local().with("f");

    assertDeleted(mirror(source.uri(""), site.uri("")).exits(0), 1);
    assertThat(mirror(source.uri(""), site.uri(".dlsdata")).exits(2).err()).contains("OSS-HDFS");
    assertThat(cp(local().with(".dlsdata/c").uri(""), site.uri("")).exits(1).err())
        .contains("OSS-HDFS");
    assertThat(mv(site.uri(".dlsdata"), local().uri("")).exit()).isNotZero();

    assertThat(site.names()).containsExactly(".dlsdata/a", ".dlsdata/b", "f");
    assertThat(cloud.requests().of(PUT_OBJECT, DELETE_OBJECT))
        .noneMatch(request -> request.key().startsWith(".dlsdata"));
  }

  @Test
  void anEndpointInTheUriOrAnAddressReachesTheBucket() throws IOException {
    site.with("f");
    String named = "oss://data." + OssCosSites.ossHost(cloud) + "/";

    assertThat(
            ls(
                    option("endpoint", "unused.invalid"),
                    option("connection.secure.enabled", "false"),
                    named)
                .exits(0)
                .out())
        .contains("f");
    assertThat(cloud.requests().all())
        .allMatch(request -> request.header("host").equals("data." + OssCosSites.ossHost(cloud)));
    assertCounts(
        cp(
            List.of(
                option("endpoint", "" + cloud.endpoint()),
                option("region", OssDialect.REGION),
                option("proxy.host", "")),
            site.uri(""),
            local().uri("")),
        1,
        0,
        0);
  }

  @Test
  void aWrongRegionOrEndpointIsNamed() {
    assertThat(ls(option("region", "cn-beijing"), site.uri("")).exits(2).err())
        .contains("set fs.oss.bucket.BUCKET.region");
    dialect.referTo("oss-cn-beijing.invalid");
    assertThat(ls(site.uri("")).exits(2).err()).contains("The bucket is at oss-cn-beijing.invalid");
  }

  @Test
  void aSymbolicLinkFailsAsOne() throws IOException {
    site.with("t/link", "t/f");
    dialect.listAsLink("t/link");

    Run run = cp(site.uri("t"), site.uri("u"));

    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains("t/link", "symbolic link");
  }

  @Test
  void kmsEncryptionReachesTheObject() throws IOException {
    List<String> kms =
        List.of(
            option("server-side-encryption-algorithm", "kms"),
            option("server-side-encryption-key-id", "k1"));

    assertCounts(cp(kms, local().with("f").uri(""), site.uri("")), 1, 0, 0);

    assertThat(cloud.headers("data", "f"))
        .containsEntry("x-amz-server-side-encryption", "KMS")
        .containsEntry("x-amz-server-side-encryption-key-id", "k1");
  }

  private OSS sdk(AccessKey key, Consumer<ClientBuilderConfiguration> change) {
    var options = new ClientBuilderConfiguration();
    options.setSignatureVersion(SignVersion.V4);
    options.setSupportCname(false);
    options.setProxyHost("127.0.0.1");
    options.setProxyPort(cloud.port());
    options.setMaxErrorRetry(0);
    change.accept(options);
    OSS client =
        OSSClientBuilder.create()
            .endpoint("http://" + OssCosSites.ossHost(cloud))
            .region(OssDialect.REGION)
            .credentialsProvider(
                new DefaultCredentialProvider(
                    key.id(),
                    key.secret(),
                    key.sessionToken().isEmpty() ? null : key.sessionToken()))
            .clientConfiguration(options)
            .build();
    clients.add(client);
    return client;
  }

  @AfterEach
  void closeClients() {
    clients.forEach(OSS::shutdown);
  }

  @Test
  void alibabasSdkListsAndReadsWhatBargeWrote() throws IOException {
    SortedMap<String, byte[]> files = writeForSdk();
    OSS sdk = sdk(cloud.accounts().addTemporaryKey(), options -> {});

    List<String> keys = new ArrayList<>();
    var request = new ListObjectsV2Request("data").withPrefix("barge/").withEncodingType("url");
    for (boolean more = true; more; ) {
      ListObjectsV2Result page = sdk.listObjectsV2(request);
      page.getObjectSummaries()
          .forEach(object -> keys.add(URLDecoder.decode(object.getKey(), UTF_8)));
      more = page.isTruncated();
      request.setContinuationToken(
          more ? URLDecoder.decode(page.getNextContinuationToken(), UTF_8) : null);
    }

    assertThat(keys).containsExactlyElementsOf(files.keySet());
    for (String key : keys) {
      try (OSSObject object = sdk.getObject("data", key)) {
        byte[] bytes = object.getObjectContent().readAllBytes();
        assertSameBytes(bytes, files.get(key));
        assertThat(object.getServerCRC()).isEqualTo(new CRC64(bytes, bytes.length).getValue());
      }
    }
  }

  @Test
  void bargeReadsWhatAlibabasSdkWrote() throws IOException {
    // The SDK compares every CRC-64 that the fake reports with its own.
    OSS sdk = sdk(FakeS3.KEY, options -> options.setCrcCheckEnabled(true));
    for (String name : ODD_NAMES) {
      sdk.putObject(
          "data", "t/" + name, Files.writeString(scratch.resolve("upload"), name).toFile());
    }
    String id =
        sdk.initiateMultipartUpload(new InitiateMultipartUploadRequest("data", "t/split"))
            .getUploadId();
    List<PartETag> parts = new ArrayList<>();
    for (int start = 0; start < SPLIT.length; start += 9 << 20) {
      int length = Math.min(9 << 20, SPLIT.length - start);
      var bytes = new ByteArrayInputStream(SPLIT, start, length);
      parts.add(
          sdk.uploadPart(
                  new UploadPartRequest("data", "t/split", id, parts.size() + 1, bytes, length))
              .getPartETag());
    }
    sdk.completeMultipartUpload(new CompleteMultipartUploadRequest("data", "t/split", id, parts));
    sdk.copyObject("data", "t/" + ODD_NAMES.get(0), "data", "t/copy");
    sdk.deleteObjects(new DeleteObjectsRequest("data").withKeys(List.of("t/z", "t/d/e")));
    Site target = local();

    assertCounts(cp(site.uri("t"), target.uri("")), 4, 0, 0);

    assertSameBytes(target.bytes("split"), SPLIT);
    assertThat(target.bytes("copy")).asString(UTF_8).isEqualTo(ODD_NAMES.get(0));
  }

  @Test
  void theFakeRefusesWhatOssRefusesAndIgnoresABadRange() throws IOException {
    site.put("f", "12345");
    assertThatThrownBy(
            () -> sdk(FakeS3.KEY, options -> options.setSLDEnabled(true)).getObject("data", "f"))
        .hasMessageContaining("SecondLevelDomainForbidden");
    assertThatThrownBy(
            () ->
                sdk(FakeS3.KEY, options -> options.setSignatureVersion(SignVersion.V1))
                    .getObject("data", "f"))
        .hasMessageContaining("AccessDenied");
    assertThatThrownBy(
            () ->
                sdk(new AccessKey(FakeS3.KEY.id(), "other", ""), options -> {})
                    .getObject("data", "f"))
        .hasMessageContaining("SignatureDoesNotMatch");
    try (OSSObject object =
        sdk(FakeS3.KEY, options -> {})
            .getObject(new GetObjectRequest("data", "f").withRange(2, 9))) {
      assertThat(object.getObjectContent()).hasContent("12345");
    }
  }
}
