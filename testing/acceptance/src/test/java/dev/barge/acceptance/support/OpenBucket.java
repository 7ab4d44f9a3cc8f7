package dev.barge.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Providers;
import dev.barge.store.Receipt;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.OssDialect;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.objectstore.S3Request;
import dev.barge.testkit.site.AzureSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** An empty bucket of one kind, and a store that has listed it as a job would. */
public final class OpenBucket implements AutoCloseable {
  /** Two parts or more in every store. */
  public static final byte[] LARGE = Site.noise((17 << 20) + 5);

  private static final Attributes PLAIN = Attributes.of(null);

  public enum Cloud {
    AMAZON,
    MINIO,
    OSS,
    COS,
    GCS,
    OCI,
    AZURE,
    AZURE_HIERARCHY
  }

  public final Site site;
  public final Store store;

  private final List<Upload> uploads = new ArrayList<>();
  public FakeS3 fake;
  public AzureProxy proxy;
  public AzureHierarchy hierarchy;

  public OpenBucket(Cloud cloud, Path scratch, Quirk... quirks) throws IOException {
    this(cloud, scratch, Map.of(), quirks);
  }

  public OpenBucket(Cloud cloud, Path scratch, Map<String, String> more, Quirk... quirks)
      throws IOException {
    site =
        switch (cloud) {
          case AMAZON -> new FakeSite(serve(FakeS3.start()), "data");
          case MINIO -> new ServerSite(Servers.minio(), "site-" + UUID.randomUUID());
          case OSS -> OssCosSites.oss(serve(FakeS3.start(new OssDialect())), "data");
          case COS -> OssCosSites.cos(serve(FakeS3.start(new CosDialect())), "data");
          case GCS -> GcsSites.bucket(serve(GcsSites.start(new GcsDialect())), "data");
          case OCI -> OciSites.site(serve(FakeS3.start(OciSites.dialect())), scratch);
          case AZURE, AZURE_HIERARCHY -> azure(cloud == Cloud.AZURE_HIERARCHY);
        };
    if (fake != null) {
      fake.enable(quirks);
    }
    Secrets secrets = new Secrets();
    Location location = Location.parse(site.uri(""), secrets);
    Map<String, String> values = new HashMap<>(site.settings());
    values.putAll(more);
    Settings settings =
        new Settings(
            Map.of(),
            values,
            Map.of("HOME", scratch.toString(), "AWS_EC2_METADATA_DISABLED", "true"),
            secrets);
    store = Providers.of(location, settings).open(location, settings);
    store.children("").nextPage();
  }

  private FakeS3 serve(FakeS3 server) {
    fake = server;
    return server;
  }

  private Site azure(boolean hierarchical) {
    AzureSite flat = AzureSite.create();
    proxy = new AzureProxy();
    if (hierarchical) {
      hierarchy = new AzureHierarchy(flat);
      proxy.add(hierarchy);
    }
    return flat.via(proxy.endpoint());
  }

  /** As another program would. */
  public Entry put(String key, String text) throws IOException {
    site.put(key, text);
    return store.stat(key);
  }

  public static NewFile file(String key, long size, Precondition precondition) {
    return file(key, size, PLAIN, precondition);
  }

  public static NewFile file(
      String key, long size, Attributes attributes, Precondition precondition) {
    return new NewFile(key, size, attributes, "0123456789abcdef", false, precondition);
  }

  public Receipt write(String key, Precondition precondition) throws StoreException {
    return write(key, PLAIN, precondition);
  }

  public Receipt write(String key, Attributes attributes, Precondition precondition)
      throws StoreException {
    return store.write(file(key, 4, attributes, precondition), Payload.of("ours".getBytes(UTF_8)));
  }

  /** An upload of {@link #LARGE} that has all its parts. */
  public record Staged(Upload upload, List<Part> parts) {
    public Receipt publish() throws StoreException {
      return upload.publish(parts, Algorithm.CRC32C.of(LARGE));
    }
  }

  public Staged stage(String key, Precondition precondition) throws StoreException {
    return stage(key, PLAIN, precondition);
  }

  public Staged stage(String key, Attributes attributes, Precondition precondition)
      throws StoreException {
    Upload upload = store.begin(file(key, LARGE.length, attributes, precondition));
    uploads.add(upload);
    List<Part> parts = new ArrayList<>();
    ByteRange whole = new ByteRange(0, LARGE.length);
    for (int index = 0; index < whole.pieceCount(upload.partBytes()); index++) {
      ByteRange range = whole.piece(index, upload.partBytes());
      parts.add(
          upload.write(
              index,
              Payload.of(Arrays.copyOfRange(LARGE, (int) range.offset(), (int) range.end()))));
    }
    return new Staged(upload, parts);
  }

  /** The requests to a fake since this was last asked. */
  public List<Operation> takeOperations() {
    List<Operation> taken = fake.requests().all().stream().map(S3Request::operation).toList();
    fake.requests().clear();
    return taken;
  }

  @Override
  public void close() {
    if (site instanceof ServerSite) {
      // MinIO would list them in every other test's bucket.
      uploads.forEach(upload -> assertThatCode(upload::abort).doesNotThrowAnyException());
    }
    store.close();
    if (fake != null) {
      fake.close();
    }
    if (proxy != null) {
      proxy.close();
    }
  }
}
