package dev.barge.testkit.site;

import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.barge.store.Names;
import dev.barge.testkit.AzuriteServer;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A container in the shared Azurite, filled and read through Azure's own SDK. */
public final class AzureSite extends Site {
  public static final String HOST = AzuriteServer.ACCOUNT + ".dfs.core.windows.net";
  public static final Map<String, String> DIRECTORY = Map.of("hdi_isfolder", "true");

  private static final HttpClient HTTP = new JdkHttpClientBuilder().build();
  private static @Nullable AzuriteServer azurite;

  public final String container;
  public final BlobContainerClient client;
  private final URI endpoint;

  private AzureSite(String container, URI endpoint) {
    this.container = container;
    this.endpoint = endpoint;
    this.client =
        new BlobContainerClientBuilder()
            .httpClient(HTTP)
            .endpoint(endpoint + "/" + AzuriteServer.ACCOUNT)
            .containerName(container)
            .credential(new StorageSharedKeyCredential(AzuriteServer.ACCOUNT, azurite().key()))
            .buildClient();
  }

  public static AzureSite create() {
    AzureSite site = new AzureSite("site-" + UUID.randomUUID(), azurite().endpoint());
    site.client.create();
    return site;
  }

  /** The same container, reached by way of a proxy. */
  public AzureSite via(URI proxy) {
    return new AzureSite(container, proxy);
  }

  /** Skips the calling test where Azurite is not installed. */
  public static synchronized AzuriteServer azurite() {
    try {
      if (azurite == null) {
        Path classes = Path.of("target/test-classes").toAbsolutePath();
        azurite = AzuriteServer.start(Files.createTempDirectory(classes, "azurite"));
      }
      return azurite;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String uri(String name) {
    return "abfss://" + container + "@" + HOST + "/" + name;
  }

  @Override
  public Map<String, String> settings() {
    return Map.of(
        "fs.azure.endpoint." + container + "." + HOST,
        endpoint.toString(),
        "fs.azure.account.key." + HOST,
        azurite().key());
  }

  /** A token for the container, as Azure's SDK signs it. */
  public String sas(String permissions, Duration life) {
    return client.generateSas(
        new BlobServiceSasSignatureValues(
            OffsetDateTime.now(ZoneOffset.UTC).plus(life),
            BlobContainerSasPermission.parse(permissions)));
  }

  public BlockBlobClient blob(String name) {
    return client.getBlobClient(name).getBlockBlobClient();
  }

  @Override
  public void put(String name, byte[] bytes) {
    put(name, bytes, Map.of());
  }

  public void put(String name, byte[] bytes, Map<String, String> metadata) {
    blob(name)
        .uploadWithResponse(
            new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(bytes)).setMetadata(metadata),
            null,
            Context.NONE);
  }

  @Override
  public void makeDirectory(String name) {
    put(Names.withoutSlash(name), new byte[0], DIRECTORY);
  }

  @Override
  public byte[] bytes(String name) {
    return blob(name).downloadContent().toBytes();
  }

  @Override
  public List<String> names() {
    return blobs("").stream()
        .map(blob -> isDirectory(blob) ? blob.getName() + "/" : blob.getName())
        .toList();
  }

  public List<BlobItem> blobs(String prefix) {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix.isEmpty() ? null : prefix)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    return client.listBlobs(options, null).stream().toList();
  }

  public static boolean isDirectory(BlobItem blob) {
    return blob.getMetadata() != null
        && blob.getMetadata().containsKey("hdi_isfolder")
        && blob.getProperties().getContentLength() == 0;
  }
}
