package dev.barge.acceptance.stores.gcs;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.auth.oauth2.OAuth2Credentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.HttpStorageOptions;
import com.google.cloud.storage.MultipartUploadClient;
import com.google.cloud.storage.MultipartUploadSettings;
import com.google.cloud.storage.RequestBody;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageClass;
import com.google.cloud.storage.StorageException;
import com.google.cloud.storage.StorageOptions;
import com.google.cloud.storage.multipartupload.model.CompleteMultipartUploadRequest;
import com.google.cloud.storage.multipartupload.model.CompletedMultipartUpload;
import com.google.cloud.storage.multipartupload.model.CompletedPart;
import com.google.cloud.storage.multipartupload.model.CreateMultipartUploadRequest;
import com.google.cloud.storage.multipartupload.model.ListPartsRequest;
import com.google.cloud.storage.multipartupload.model.UploadPartRequest;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Google's own client must agree with the fake, and with what Barge writes. */
@Tag("slow")
class GcsVendorClientTest extends GcsFixture {
  private static final String ODD = "a b+c%20#?&=\u00e9";

  private HttpStorageOptions options;
  private Storage google;

  @BeforeEach
  void connect() throws IOException {
    adopt(data);
    byte[] keyFile = GcsSites.KEY.json(cloud.endpoint()).getBytes(UTF_8);
    // With a fixed token, the client has no reason to look for any other server.
    OAuth2Credentials token =
        OAuth2Credentials.create(
            ServiceAccountCredentials.fromStream(new ByteArrayInputStream(keyFile))
                .createScoped("https://www.googleapis.com/auth/devstorage.read_write")
                .refreshAccessToken());
    options =
        StorageOptions.http()
            .setHost(cloud.endpoint().toString())
            .setProjectId("project")
            .setCredentials(token)
            .setRetrySettings(ServiceOptions.getNoRetrySettings())
            .build();
    google = options.getService();
  }

  @Test
  void googlesClientListsAndReadsWhatBargeWrote() throws IOException {
    Site source = local().with(ODD, "d/f");
    source.put("large", LARGE);
    assertCounts(
        cp("-Dfs.gs.create.storage.class=STANDARD", source.uri(""), data.uri("t")), 3, 0, 0);
    assertCounts(
        cp("-Dfs.gs.create.storage.class=COLDLINE", data.uri("t"), data.uri("u")), 3, 0, 0);
    cloud.pageSize(2);

    assertThat(google.list("data", Storage.BlobListOption.prefix("u/")).iterateAll())
        .allMatch(blob -> blob.getStorageClass().equals(StorageClass.COLDLINE))
        .extracting(Blob::getName)
        .containsExactly("u/" + ODD, "u/d/f", "u/large");
    assertThat(
            google
                .list(
                    "data",
                    Storage.BlobListOption.prefix("t/"),
                    Storage.BlobListOption.currentDirectory(),
                    Storage.BlobListOption.startOffset("t/d/f"))
                .iterateAll())
        .extracting(Blob::getName)
        .containsExactlyInAnyOrder("t/d/", "t/large");
    for (String name : source.leaves("")) {
      assertSameBytes(google.readAllBytes("data", "t/" + name), source.bytes(name));
    }
    assertThat(google.get("data", "t/large").getMd5()).isNull();
    assertThat(google.get("data", "missing")).isNull();
  }

  @Test
  void bargeReadsWhatGooglesClientWroteInEveryWay() throws IOException {
    byte[] packed = gzip(new byte[1000]);
    google.create(BlobInfo.newBuilder("data", ODD).build(), "odd".getBytes(UTF_8));
    google.create(BlobInfo.newBuilder("data", "packed").setContentEncoding("gzip").build(), packed);
    uploadInParts("d/large");
    google.copy(Storage.CopyRequest.of("data", "d/large", "copy")).getResult();
    Site target = local();

    assertCounts(cp(data.uri(""), target.uri("")), 4, 0, 0);

    assertThat(target.tree(""))
        .containsOnly(
            entry(ODD, "odd"),
            entry("packed", Site.describe(packed)),
            entry("d/large", Site.describe(LARGE)),
            entry("copy", Site.describe(LARGE)));
  }

  private void uploadInParts(String key) {
    MultipartUploadClient client =
        MultipartUploadClient.create(MultipartUploadSettings.of(options));
    String id =
        client
            .createMultipartUpload(
                CreateMultipartUploadRequest.builder().bucket("data").key(key).build())
            .uploadId();
    List<CompletedPart> parts = new ArrayList<>();
    int[] bounds = {0, 9 << 20, LARGE.length};
    for (int number = 1; number < bounds.length; number++) {
      byte[] bytes = Arrays.copyOfRange(LARGE, bounds[number - 1], bounds[number]);
      UploadPartRequest part =
          UploadPartRequest.builder()
              .bucket("data")
              .key(key)
              .uploadId(id)
              .partNumber(number)
              .build();
      String etag = client.uploadPart(part, RequestBody.of(ByteBuffer.wrap(bytes))).eTag();
      parts.add(CompletedPart.builder().partNumber(number).eTag(etag).build());
    }
    assertThat(
            client
                .listParts(ListPartsRequest.builder().bucket("data").key(key).uploadId(id).build())
                .parts())
        .hasSize(2);
    client.completeMultipartUpload(
        CompleteMultipartUploadRequest.builder()
            .bucket("data")
            .key(key)
            .uploadId(id)
            .multipartUpload(CompletedMultipartUpload.builder().parts(parts).build())
            .build());
  }

  @Test
  void googlesClientUnderstandsTheFakesBatchesAndRefusals() throws IOException {
    data.with(ODD, "kept");
    BlobInfo file = BlobInfo.newBuilder("data", "f").build();
    cloud.faults().on(PUT_OBJECT).inject(Fault.flipUploadBit(0));

    assertThatThrownBy(() -> google.create(file, new byte[9]))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("Provided CRC32C");
    assertThatThrownBy(
            () -> google.get(BlobId.of("data", "kept"), Storage.BlobGetOption.generationMatch(1)))
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.getCode()).isEqualTo(412));
    assertThat(google.delete(List.of(BlobId.of("data", ODD), BlobId.of("data", "missing"))))
        .containsExactly(true, false);
    assertThat(data.names()).containsExactly("kept");
    assertThat(cloud.requests().count(DELETE_OBJECTS)).isOne();
  }
}
