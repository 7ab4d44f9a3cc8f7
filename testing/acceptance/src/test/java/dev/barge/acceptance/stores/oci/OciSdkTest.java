package dev.barge.acceptance.stores.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.oracle.bmc.Region;
import com.oracle.bmc.auth.AbstractAuthenticationDetailsProvider;
import com.oracle.bmc.auth.InstancePrincipalsAuthenticationDetailsProvider;
import com.oracle.bmc.auth.SimpleAuthenticationDetailsProvider;
import com.oracle.bmc.model.BmcException;
import com.oracle.bmc.objectstorage.ObjectStorageClient;
import com.oracle.bmc.objectstorage.model.BatchDeleteObjectIdentifier;
import com.oracle.bmc.objectstorage.model.BatchDeleteObjectsDetails;
import com.oracle.bmc.objectstorage.model.ChecksumAlgorithm;
import com.oracle.bmc.objectstorage.model.CommitMultipartUploadDetails;
import com.oracle.bmc.objectstorage.model.CommitMultipartUploadPartDetails;
import com.oracle.bmc.objectstorage.model.CreateMultipartUploadDetails;
import com.oracle.bmc.objectstorage.model.DeletedObjectResult;
import com.oracle.bmc.objectstorage.model.ObjectSummary;
import com.oracle.bmc.objectstorage.model.StorageTier;
import com.oracle.bmc.objectstorage.requests.BatchDeleteObjectsRequest;
import com.oracle.bmc.objectstorage.requests.CommitMultipartUploadRequest;
import com.oracle.bmc.objectstorage.requests.CreateMultipartUploadRequest;
import com.oracle.bmc.objectstorage.requests.GetObjectRequest;
import com.oracle.bmc.objectstorage.requests.ListMultipartUploadPartsRequest;
import com.oracle.bmc.objectstorage.requests.ListObjectsRequest;
import com.oracle.bmc.objectstorage.requests.PutObjectRequest;
import com.oracle.bmc.objectstorage.requests.UploadPartRequest;
import com.oracle.bmc.objectstorage.responses.GetObjectResponse;
import dev.barge.store.Algorithm;
import dev.barge.store.Location;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.testkit.objectstore.OciDialect;
import dev.barge.testkit.objectstore.OciUser;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Oracle's own client keeps the fake, and Barge, to the real protocol. */
@Tag("slow")
class OciSdkTest extends OciFixture {
  private static final String NS = OciDialect.NAMESPACE;
  private static final List<String> NAMES = List.of("a b+c%20#?&=\u00e9", "d/e", "\ud83d\ude00");
  private static final int PART_BYTES = 10 << 20;
  private static final byte[] LARGE = Site.noise(2 * PART_BYTES + 5);

  private final List<ObjectStorageClient> clients = new ArrayList<>();

  @BeforeAll
  static void stayOnLoopback() {
    Region.skipInstanceMetadataService();
    assertThat(System.getenv("OCI_METADATA_BASE_URL")).as("it would beat the mock's").isNull();
  }

  @AfterEach
  void closeClients() {
    clients.forEach(ObjectStorageClient::close);
  }

  private ObjectStorageClient client(AbstractAuthenticationDetailsProvider credentials) {
    clients.add(
        ObjectStorageClient.builder().endpoint(cloud.endpoint().toString()).build(credentials));
    return clients.get(clients.size() - 1);
  }

  private ObjectStorageClient signingWith(OciUser keyOwner) {
    return client(
        SimpleAuthenticationDetailsProvider.builder()
            .tenantId(OciUser.TENANCY)
            .userId(OciSites.USER.id())
            .fingerprint(OciSites.USER.fingerprint())
            .privateKeySupplier(() -> new ByteArrayInputStream(keyOwner.pem().getBytes(UTF_8)))
            .build());
  }

  private static PutObjectRequest.Builder put(String name) {
    byte[] bytes = name.getBytes(UTF_8);
    return PutObjectRequest.builder()
        .namespaceName(NS)
        .bucketName("data")
        .objectName(name)
        .contentLength((long) bytes.length)
        .putObjectBody(new ByteArrayInputStream(bytes));
  }

  private static GetObjectResponse get(ObjectStorageClient sdk, String name) {
    return sdk.getObject(
        GetObjectRequest.builder().namespaceName(NS).bucketName("data").objectName(name).build());
  }

  @Test
  void bargeCopiesWhatTheSdkWroteAndTheSdkReadsTheCopy() throws IOException {
    ObjectStorageClient sdk = signingWith(OciSites.USER);
    for (String name : NAMES) {
      sdk.putObject(
          put("in/" + name).contentType("text/x-odd").opcMeta(Map.of("team", "blue")).build());
    }
    uploadInParts(sdk, "in/large");
    cloud.pageSize(2);

    assertCounts(
        cp("-Dfs.oci.storage.tier=InfrequentAccess", site.uri("in"), site.uri("out")), 4, 0, 0);

    ListObjectsRequest list =
        ListObjectsRequest.builder()
            .namespaceName(NS)
            .bucketName("data")
            .prefix("out/")
            .fields("size,etag,timeModified")
            .build();
    assertThat(sdk.getPaginators().listObjectsRecordIterator(list))
        .extracting(ObjectSummary::getName)
        .containsExactly("out/" + NAMES.get(0), "out/d/e", "out/large", "out/" + NAMES.get(2));
    for (String name : Stream.concat(NAMES.stream(), Stream.of("large")).toList()) {
      byte[] bytes = name.equals("large") ? LARGE : ("in/" + name).getBytes(UTF_8);
      GetObjectResponse copy = get(sdk, "out/" + name);
      try (InputStream in = copy.getInputStream()) {
        assertThat(Arrays.equals(in.readAllBytes(), bytes)).as(name).isTrue();
      }
      assertThat(copy.getOpcContentCrc32c()).isEqualTo(Algorithm.CRC32C.of(bytes).base64());
      assertThat(copy.getOpcMeta()).isEqualTo(Map.of("team", "blue"));
      assertThat(copy.getContentType()).isEqualTo("text/x-odd");
      assertThat(copy.getStorageTier()).isEqualTo(StorageTier.InfrequentAccess);
    }
  }

  private void uploadInParts(ObjectStorageClient sdk, String name) {
    String id =
        sdk.createMultipartUpload(
                CreateMultipartUploadRequest.builder()
                    .namespaceName(NS)
                    .bucketName("data")
                    .opcChecksumAlgorithm(ChecksumAlgorithm.Crc32C)
                    .createMultipartUploadDetails(
                        CreateMultipartUploadDetails.builder()
                            .object(name)
                            .contentType("text/x-odd")
                            .metadata(Map.of("team", "blue"))
                            .build())
                    .build())
            .getMultipartUpload()
            .getUploadId();
    for (int start = 0; start < LARGE.length; start += PART_BYTES) {
      int length = Math.min(PART_BYTES, LARGE.length - start);
      sdk.uploadPart(
          UploadPartRequest.builder()
              .namespaceName(NS)
              .bucketName("data")
              .objectName(name)
              .uploadId(id)
              .uploadPartNum(start / PART_BYTES + 1)
              .opcChecksumAlgorithm(ChecksumAlgorithm.Crc32C)
              .contentLength((long) length)
              .uploadPartBody(new ByteArrayInputStream(LARGE, start, length))
              .build());
    }
    List<CommitMultipartUploadPartDetails> parts = new ArrayList<>();
    sdk.getPaginators()
        .listMultipartUploadPartsRecordIterator(
            ListMultipartUploadPartsRequest.builder()
                .namespaceName(NS)
                .bucketName("data")
                .objectName(name)
                .uploadId(id)
                .limit(2)
                .build())
        .forEach(
            part ->
                parts.add(
                    CommitMultipartUploadPartDetails.builder()
                        .partNum(part.getPartNumber())
                        .etag(part.getEtag())
                        .build()));
    sdk.commitMultipartUpload(
        CommitMultipartUploadRequest.builder()
            .namespaceName(NS)
            .bucketName("data")
            .objectName(name)
            .uploadId(id)
            .commitMultipartUploadDetails(
                CommitMultipartUploadDetails.builder().partsToCommit(parts).build())
            .build());
  }

  @Test
  void theFakeRefusesAWrongKeyAndAWrongChecksum() {
    assertThatThrownBy(() -> signingWith(OciUser.named("second")).putObject(put("f").build()))
        .isInstanceOfSatisfying(
            BmcException.class, e -> assertThat(e.getServiceCode()).isEqualTo("NotAuthenticated"));
    PutObjectRequest wrong =
        put("f")
            .opcChecksumAlgorithm(ChecksumAlgorithm.Crc32C)
            .opcContentCrc32c("4waSgw==")
            .build();
    assertThatThrownBy(() -> signingWith(OciSites.USER).putObject(wrong))
        .isInstanceOfSatisfying(
            BmcException.class, e -> assertThat(e.getStatusCode()).isEqualTo(400));
    assertThat(site.names()).isEmpty();
  }

  @Test
  void theSdkGetsATokenFromTheMockInstanceAndDeletesABatch() throws IOException {
    site.with("a", "b");
    ObjectStorageClient sdk =
        client(
            InstancePrincipalsAuthenticationDetailsProvider.builder()
                .metadataBaseUrl(instance.metadataUrl())
                .federationEndpoint(instance.federationUrl())
                .detectEndpointRetries(0)
                .build());
    List<BatchDeleteObjectIdentifier> doomed =
        Stream.of("a", "missing")
            .map(name -> BatchDeleteObjectIdentifier.builder().objectName(name).build())
            .toList();

    var result =
        sdk.batchDeleteObjects(
                BatchDeleteObjectsRequest.builder()
                    .namespaceName(NS)
                    .bucketName("data")
                    .batchDeleteObjectsDetails(
                        BatchDeleteObjectsDetails.builder().objects(doomed).build())
                    .build())
            .getBatchDeleteObjectsResult();

    assertThat(result.getDeleted())
        .extracting(DeletedObjectResult::getObjectName)
        .containsExactly("a");
    assertThat(site.names()).containsExactly("b");
    assertThat(instance.tokens()).hasSize(1);
  }

  /** Opening a store connects to nothing. */
  @Test
  void everyRegionCodeLeadsToTheSdksEndpoint() throws IOException {
    assertThat(Region.values()).hasSizeGreaterThan(80);
    for (Region region : Region.values()) {
      Secrets secrets = new Secrets();
      Location location = Location.parse("oci://b@ns." + region.getRegionCode(), secrets);
      Settings settings =
          new Settings(Map.of(), site.settings(), Map.of("HOME", scratch.toString()), secrets);
      String url = region.getEndpoint(ObjectStorageClient.SERVICE).orElseThrow();
      try (Store store = Providers.ofScheme(location.scheme()).open(location, settings)) {
        assertThat(store.identity()).isEqualTo(url.replace("https:", "oci:") + "/ns/b");
      }
    }
  }
}
