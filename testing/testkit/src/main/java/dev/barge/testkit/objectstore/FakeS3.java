package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.LoopbackServer;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * An S3 server in this process that rejects what AWS rejects: path-style, plain HTTP, on 127.0.0.1.
 *
 * <p>The methods here reach the stored objects directly, with no request, log entry or fault. They
 * throw if the bucket or key is missing, and may be called from any thread at any time.
 */
public final class FakeS3 implements AutoCloseable {
  /** The region of a bucket that is given no other. */
  public static final String REGION = "us-east-1";

  /** A key that every server knows. Its secret has characters that need escaping in a URL. */
  public static final AccessKey KEY = new AccessKey("FAKEACCESSKEY", "fake/secret+key", "");

  private static final String ALGORITHM_HEADER = "x-amz-checksum-algorithm";

  private final ServerState state;
  private final LoopbackServer server;

  private FakeS3(Dialect dialect) {
    state = new ServerState(dialect);
    state.accounts.addKey(KEY.id(), KEY.secret());
    server =
        LoopbackServer.start("fake-s3", (owner, socket) -> new S3Connection(state, socket).serve());
  }

  public static FakeS3 start() {
    return start(new AmazonDialect());
  }

  /** The same objects, faults and log behind another service's protocol. */
  public static FakeS3 start(Dialect dialect) {
    return new FakeS3(dialect);
  }

  /** The endpoint of both S3 and STS. */
  public URI endpoint() {
    return server.endpoint();
  }

  public int port() {
    return server.port();
  }

  public Accounts accounts() {
    return state.accounts;
  }

  public Faults faults() {
    return state.faults;
  }

  public RequestLog requests() {
    return state.log;
  }

  public void enable(Quirk... quirks) {
    state.quirks.addAll(List.of(quirks));
  }

  public void disable(Quirk... quirks) {
    List.of(quirks).forEach(state.quirks::remove);
  }

  /** Limits the pages of every kind of listing. */
  public void pageSize(int entries) {
    if (entries < 1 || entries > ServerState.MAX_PAGE_SIZE) {
      throw new IllegalArgumentException("A page holds 1 to 1000 entries, not " + entries);
    }
    state.pageSize = entries;
  }

  public void createBucket(String bucket) {
    createBucket(bucket, REGION);
  }

  public void createBucket(String bucket, String region) {
    state.createBucket(bucket, region);
  }

  /**
   * As in COS, listings show each later put or delete only after this long. Reads see it at once.
   */
  public void delayListings(String bucket, Duration delay) {
    state.bucket(bucket).delayListings(delay);
  }

  /** Makes the bucket refuse every request that does not agree to pay. */
  public void requesterPays(String bucket) {
    state.bucket(bucket).requesterPays = true;
  }

  public void put(String bucket, String key, String text) {
    put(bucket, key, text.getBytes(UTF_8));
  }

  public void put(String bucket, String key, byte[] bytes) {
    put(bucket, key, bytes, Map.of());
  }

  /**
   * Stores an object as PutObject with these headers would. Its checksum is CRC64NVME unless {@code
   * x-amz-checksum-algorithm} names another, or {@code NONE} for an object older than checksums.
   */
  public void put(String bucket, String key, byte[] bytes, Map<String, String> headers) {
    store(bucket, key, Content.of(bytes.clone()), headers);
  }

  /** Stores an object of any size in constant memory, with a full-object CRC32C. */
  public void putSynthetic(String bucket, String key, long size, long seed) {
    putSynthetic(bucket, key, size, seed, Map.of(ALGORITHM_HEADER, "CRC32C"));
  }

  /** The headers mean what they do for {@link #put(String, String, byte[], Map)}. */
  public void putSynthetic(
      String bucket, String key, long size, long seed, Map<String, String> headers) {
    store(bucket, key, SyntheticContent.of(size, seed), headers);
  }

  private void store(
      String bucket, String key, Content content, Map<String, String> anyCaseHeaders) {
    Bucket.checkKey(key);
    Map<String, String> headers = new HashMap<>();
    anyCaseHeaders.forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
    String algorithm =
        headers.getOrDefault(ALGORITHM_HEADER, Objects.toString(state.defaultAlgorithm(), "NONE"));
    StoredChecksum checksum =
        algorithm.equals("NONE") ? null : StoredChecksum.of(Algorithm.parse(algorithm), content);
    Attributes attributes = Attributes.from(headers);
    state
        .bucket(bucket)
        .put(
            key,
            new StoredObject(content, state.etag(content, attributes), checksum, attributes),
            headers);
  }

  /** Flips a bit of the object's last byte. Its ETag, checksum and time stay as they are. */
  public void rot(String bucket, String key) {
    StoredObject old = object(bucket, key);
    byte[] bytes = old.content().toBytes();
    bytes[bytes.length - 1] ^= 1;
    var rotten =
        new StoredObject(
            Content.of(bytes), old.etag(), old.checksum(), old.attributes(), old.modified());
    state.bucket(bucket).put(key, rotten, Map.of());
  }

  public boolean exists(String bucket, String key) {
    return state.bucket(bucket).objects.containsKey(key);
  }

  public byte[] bytes(String bucket, String key) {
    return object(bucket, key).content().toBytes();
  }

  public String text(String bucket, String key) {
    return new String(bytes(bucket, key), UTF_8);
  }

  public long size(String bucket, String key) {
    return object(bucket, key).content().length();
  }

  /** The CRC32C of the stored bytes, whatever checksum they came with. */
  public int crc32c(String bucket, String key) {
    return (int) object(bucket, key).content().crc(Crc.CRC32C);
  }

  /** What HeadObject would say, checksum included, by lower-case name. */
  public Map<String, String> headers(String bucket, String key) {
    StoredObject object = object(bucket, key);
    Map<String, String> headers = object.headers();
    headers.put("content-length", Long.toString(object.content().length()));
    StoredChecksum checksum = object.checksum();
    if (checksum != null) {
      headers.putAll(checksum.headers());
    }
    return headers;
  }

  /** An object gets them from the header {@code x-amz-tagging}. */
  public Map<String, String> tags(String bucket, String key) {
    return object(bucket, key).attributes().tags();
  }

  /** All keys, in S3's order. */
  public List<String> keys(String bucket) {
    return List.copyOf(state.bucket(bucket).objects.keySet());
  }

  /** Does nothing if the key is missing. */
  public void delete(String bucket, String key) {
    state.bucket(bucket).delete(key);
  }

  public List<OpenUpload> openUploads(String bucket) {
    return state.bucket(bucket).uploads.values().stream()
        .map(
            upload ->
                new OpenUpload(upload.key(), upload.id(), List.copyOf(upload.parts().keySet())))
        .sorted(Comparator.comparing(OpenUpload::key, Bucket.KEY_ORDER))
        .toList();
  }

  public void abortUpload(String bucket, String uploadId) {
    Objects.requireNonNull(state.bucket(bucket).uploads.remove(uploadId), uploadId);
  }

  public void replacePart(String bucket, String uploadId, int number, byte[] bytes) {
    Upload upload = Objects.requireNonNull(state.bucket(bucket).uploads.get(uploadId), uploadId);
    Content content = Content.of(bytes.clone());
    Attributes attributes = upload.attributes();
    upload
        .parts()
        .put(number, new StoredObject(content, state.etag(content, attributes), null, attributes));
  }

  /** A request may still take effect after its client was killed. This waits until none can. */
  public void awaitNoClients() throws InterruptedException {
    server.awaitNoClients();
  }

  private StoredObject object(String bucket, String key) {
    StoredObject object = state.bucket(bucket).objects.get(key);
    if (object == null) {
      throw new IllegalArgumentException("No object " + key + " in bucket " + bucket);
    }
    return object;
  }

  /**
   * Ends all connections and threads at once.
   *
   * @throws AssertionError if a test's callback or the fake itself threw while serving
   */
  @Override
  public void close() {
    server.close();
  }
}
