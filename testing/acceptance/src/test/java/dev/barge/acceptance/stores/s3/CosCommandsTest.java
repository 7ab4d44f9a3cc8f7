package dev.barge.acceptance.stores.s3;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.qcloud.cos.COSClient;
import com.qcloud.cos.ClientConfig;
import com.qcloud.cos.auth.BasicCOSCredentials;
import com.qcloud.cos.auth.BasicSessionCredentials;
import com.qcloud.cos.auth.COSCredentials;
import com.qcloud.cos.endpoint.SuffixEndpointBuilder;
import com.qcloud.cos.http.HttpProtocol;
import com.qcloud.cos.model.COSObject;
import com.qcloud.cos.model.CompleteMultipartUploadRequest;
import com.qcloud.cos.model.DeleteObjectsRequest;
import com.qcloud.cos.model.InitiateMultipartUploadRequest;
import com.qcloud.cos.model.ObjectListing;
import com.qcloud.cos.model.PartETag;
import com.qcloud.cos.model.UploadPartRequest;
import com.qcloud.cos.region.Region;
import com.qcloud.cos.utils.CRC64;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.AccessKey;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CosCommandsTest extends OssCosContract<CosDialect> {
  private static final String BUCKET = "data-" + OssCosSites.APPID;

  private final List<COSClient> clients = new ArrayList<>();

  CosCommandsTest() {
    super(new CosDialect());
  }

  @Override
  FakeSite siteIn(FakeS3 server, String name) {
    return OssCosSites.cos(server, name);
  }

  @Override
  CosDialect newDialect() {
    return new CosDialect();
  }

  @Override
  String option(String name, String value) {
    return "-Dfs.cosn.bucket." + BUCKET + "." + name + "=" + value;
  }

  @Override
  List<String> keyOptions(AccessKey key) {
    return List.of(
        option("userinfo.secretId", key.id()),
        option("userinfo.secretKey", key.secret()),
        option("userinfo.sessionToken", key.sessionToken()));
  }

  @Override
  List<String> roleOptions(URI metadataService) {
    return List.of("-Dfs.cosn.metadata.endpoint=" + metadataService);
  }

  @Override
  String archiveClass() {
    return "DEEP_ARCHIVE";
  }

  @Override
  int maxKeyBytes() {
    return 850;
  }

  @Test
  void pagesWithNoNextMarkerLoseNothing() throws IOException {
    site.with("t/", List.of("a 1", "a+1", "a/b", "a/c", "b/c", "c", "\uff5e", "\ud83d\ude00"));
    dialect.omitNextMarker();
    cloud.pageSize(2);

    assertCounts(cp(site.uri("t"), local().uri("")), 8, 0, 0);
    assertThat(ls(site.uri("t/")).exits(0).out().lines()).hasSize(7);
  }

  @Test
  void jindosSettingsAnAppIdAndKeysInTheEnvironmentReachTheBucket() throws IOException {
    site.with("f");

    Run run =
        barge()
            .with(Map.of("COSN_SECRET_ID", FakeS3.KEY.id(), "COSN_SECRET_KEY", FakeS3.KEY.secret()))
            .run(
                "ls",
                "-Dfs.cosn.metadata.endpoint=http://127.0.0.1:1",
                "-Dfs.cos.endpoint=" + cloud.endpoint(),
                "-Dfs.cosn.userinfo.appid=" + OssCosSites.APPID,
                "cos://data/");

    assertThat(run.exits(0).out().lines()).singleElement().asString().endsWith("f");
  }

  @Test
  void aCustomerKeyGoesWithEveryRequestThatNeedsIt() throws IOException {
    String key = Base64.getEncoder().encodeToString(Site.noise(32));
    List<String> options =
        List.of(
            option("server-side-encryption.algorithm", "SSE-C"),
            option("server-side-encryption.key", key));
    Site source = local().with("small");
    source.put("split", SPLIT);
    Site back = local();

    assertCounts(cp(options, source.uri(""), site.uri("t")), 2, 0, 0);
    assertCounts(cp(options, site.uri("t"), site.uri("u")), 2, 0, 0);
    assertCounts(cp(site.uri("u"), back.uri("")), 0, 0, 2);
    assertCounts(cp(options, site.uri("u"), back.uri("")), 2, 0, 0);

    assertThat(back.tree("")).isEqualTo(source.tree(""));
    assertThat(cloud.requests().count(UPLOAD_PART)).isEqualTo(3);
  }

  private COSClient sdk(COSCredentials keys) {
    var options = new ClientConfig(new Region("ap-guangzhou"));
    options.setEndpointBuilder(new SuffixEndpointBuilder(OssCosSites.cosHost(cloud)));
    options.setHttpProtocol(HttpProtocol.http);
    options.setHttpProxyIp("127.0.0.1");
    options.setHttpProxyPort(cloud.port());
    options.setMaxErrorRetry(0);
    COSClient client = new COSClient(keys, options);
    clients.add(client);
    return client;
  }

  @AfterEach
  void closeClients() {
    clients.forEach(COSClient::shutdown);
  }

  @Test
  void tencentsSdkListsAndReadsWhatBargeWrote() throws IOException {
    SortedMap<String, byte[]> files = writeForSdk();
    AccessKey temporary = cloud.accounts().addTemporaryKey();
    COSClient sdk =
        sdk(
            new BasicSessionCredentials(
                temporary.id(), temporary.secret(), temporary.sessionToken()));

    List<String> keys = new ArrayList<>();
    for (ObjectListing page = sdk.listObjects(BUCKET, "barge/");
        ;
        page = sdk.listNextBatchOfObjects(page)) {
      page.getObjectSummaries().forEach(object -> keys.add(object.getKey()));
      if (!page.isTruncated()) {
        break;
      }
    }

    assertThat(keys).containsExactlyElementsOf(files.keySet());
    for (String key : keys) {
      try (COSObject object = sdk.getObject(BUCKET, key)) {
        byte[] bytes = object.getObjectContent().readAllBytes();
        assertSameBytes(bytes, files.get(key));
        assertThat(object.getObjectMetadata().getCrc64Ecma())
            .isEqualTo(Long.toUnsignedString(new CRC64(bytes, bytes.length).getValue()));
      }
    }
  }

  @Test
  void bargeReadsWhatTencentsSdkWrote() throws IOException {
    COSClient sdk = sdk(new BasicCOSCredentials(FakeS3.KEY.id(), FakeS3.KEY.secret()));
    for (String name : ODD_NAMES) {
      sdk.putObject(BUCKET, "t/" + name, name);
    }
    String id =
        sdk.initiateMultipartUpload(new InitiateMultipartUploadRequest(BUCKET, "t/split"))
            .getUploadId();
    List<PartETag> parts = new ArrayList<>();
    for (int start = 0; start < SPLIT.length; start += 9 << 20) {
      int length = Math.min(9 << 20, SPLIT.length - start);
      var part =
          new UploadPartRequest()
              .withBucketName(BUCKET)
              .withKey("t/split")
              .withUploadId(id)
              .withPartNumber(parts.size() + 1)
              .withInputStream(new ByteArrayInputStream(SPLIT, start, length))
              .withPartSize(length);
      parts.add(sdk.uploadPart(part).getPartETag());
    }
    sdk.completeMultipartUpload(new CompleteMultipartUploadRequest(BUCKET, "t/split", id, parts));
    assertThat(sdk.copyObject(BUCKET, "t/" + ODD_NAMES.get(0), BUCKET, "t/copy").getCrc64Ecma())
        .isNotEmpty();
    sdk.deleteObjects(new DeleteObjectsRequest(BUCKET).withKeys("t/z", "t/d/e"));
    Site target = local();

    assertCounts(cp(site.uri("t"), target.uri("")), 4, 0, 0);

    assertSameBytes(target.bytes("split"), SPLIT);
    assertThat(target.bytes("copy")).asString(UTF_8).isEqualTo(ODD_NAMES.get(0));
    assertThatThrownBy(
            () ->
                sdk(new BasicCOSCredentials(FakeS3.KEY.id(), "other")).getObject(BUCKET, "t/copy"))
        .hasMessageContaining("SignatureDoesNotMatch");
  }
}
