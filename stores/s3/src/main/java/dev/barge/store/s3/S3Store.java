package dev.barge.store.s3;

import dev.barge.http.objects.ObjectStore;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Probe;
import dev.barge.store.Probes;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Upload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One bucket of a service that speaks S3's protocol. */
public final class S3Store extends ObjectStore implements ServerSideCopy {
  private static final int PAGE_KEYS = 1000;
  private static final long MAX_PUT_BYTES = 5L << 30;

  final Bucket bucket;
  private final Service.Profile profile;
  private final boolean multipart;
  private final Traits traits;
  private final Traits ofSeaweed;
  private final Traits ofMinio;
  private final Traits streaming;
  private final Traits ofMinioStreaming;
  private final S3Reader reader;
  private final Uploader uploader;

  private final S3Deletes deletes;
  private final ConditionalWrites conditions;
  private final ShortRetention shortRetention;
  private final KeyNormalization normalization;

  private volatile boolean kindChecked;

  private S3Store(Bucket bucket, boolean multipart, Settings settings) throws StoreException {
    super(bucket, PAGE_KEYS, settings);
    this.bucket = bucket;
    this.multipart = multipart;
    this.profile = bucket.service.profile();
    boolean late = bucket.service.listsLate();
    Traits usual =
        Traits.objectStore(
            new Traits.Parts(
                multipart ? S3Upload.PARTS.splitAboveBytes() : MAX_PUT_BYTES,
                profile.maxCopyBytes(),
                S3Upload.PARTS::partBytes),
            // Where listings lag, the last look before a delete takes a request of its own.
            2.0 / PAGE_KEYS + (late ? 1 : 0));
    this.traits =
        late ? usual.with(Flag.COPIES_PARTS, Flag.LISTS_LATE) : usual.with(Flag.COPIES_PARTS);
    // It lists a/ before a-b.
    this.ofSeaweed =
        traits.with(Flag.DIRECTORIES_TAKE_NAMES, Flag.LISTS_UNSORTED).without(Flag.LISTS_RANGES);
    // It takes both a and a/b, and then leaves the second out of its listings. It reads ahead for a
    // listing by itself, and gives no CRC for a part that it copies.
    this.ofMinio =
        traits.with(Flag.DIRECTORIES_TAKE_NAMES).without(Flag.LISTS_RANGES, Flag.COPIES_PARTS);
    this.streaming = traits.without(Flag.CHECKSUM_FIRST);
    this.ofMinioStreaming = ofMinio.without(Flag.CHECKSUM_FIRST);
    this.shortRetention = new ShortRetention(bucket);
    this.reader = new S3Reader(bucket);
    this.normalization = new KeyNormalization(bucket);
    this.conditions = new ConditionalWrites(bucket, preconditions());
    this.deletes = new S3Deletes(bucket, conditions);
    this.uploader =
        profile.reportsCrc64()
            ? new Crc64Uploader(bucket, conditions)
            : new Crc32cUploader(bucket, conditions);
  }

  public static Store open(Service service, Location location, Settings settings)
      throws StoreException {
    boolean multipart = service.allowsMultipart(location, settings);
    return new S3Store(
        new Bucket(service, location, service.configure(location, settings)), multipart, settings);
  }

  @Override
  public Traits traits() {
    if (uploader.takesChecksumLast()) {
      return bucket.isMinio() ? ofMinioStreaming : streaming;
    }
    return bucket.isSeaweed() ? ofSeaweed : bucket.isMinio() ? ofMinio : traits;
  }

  @Override
  public Probes probes() {
    return super.probes().withLater(this::regionProbes);
  }

  private List<Probe> regionProbes() {
    return bucket.endpoint().region().isEmpty()
        ? List.of()
        : List.of(
            new Probe("region", () -> "requests are signed for " + bucket.endpoint().region()));
  }

  @Override
  protected Page list(PageRequest request) throws StoreException {
    if (!kindChecked) {
      bucket.service.requireUsualKind(bucket);
      kindChecked = true;
    }
    return bucket.page(request);
  }

  /** R2 folds Unicode, and a server over a tree of files tidies paths. */
  @Override
  protected boolean mayNormalize(String key) {
    return (bucket.isCloudflare() && Names.utf8Length(key) > key.length())
        || ((bucket.isMinio() || !bucket.isKnownServer()) && KeyNormalization.problem(key) != null);
  }

  @Override
  protected @Nullable Entry object(String key) throws StoreException {
    return reader.object(key);
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    Entry found = super.stat(path);
    boolean isDirectory = found != null && found.isDirectory() && !path.isEmpty();
    return isDirectory && new StaleDirectories(bucket).isStale(Names.asDirectory(path))
        ? null
        : found;
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    String key = directory + name;
    if (key.isEmpty()) {
      return "a key in " + profile.name() + " cannot be empty";
    }
    if (Names.utf8Length(key) > profile.maxKeyBytes()) {
      return "a key in " + profile.name() + " is at most " + profile.maxKeyBytes() + " bytes long";
    }
    if (key.startsWith("/") && bucket.identified().isMinio()) {
      return "MinIO drops a slash at the start of a key";
    }
    // A name that ends in a slash has an empty last component.
    String inTree = KeyNormalization.problem(key.endsWith("/") ? key + "/" : key);
    return inTree != null && bucket.identified().isSeaweed()
        ? inTree
        : bucket.service.keyProblem(key);
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return bucket.headers.details(reader.head(file.path(), file));
  }

  @Override
  protected Map<String, String> fetchTags(Entry file) throws StoreException {
    return reader.tags(file);
  }

  @Override
  public boolean keepsTags() {
    return bucket.tags.areKept();
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    return reader.read(file, range);
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    normalization.requireKept(file.path());
    return shortRetention.write(file.path(), retention -> put(file, content, retention));
  }

  private Receipt put(NewFile file, Payload content, Map<String, String> retention)
      throws StoreException {
    return conditions.put(
        file,
        condition ->
            bucket.withTags(
                file.attributes(),
                tagging ->
                    uploader.put(
                        creating(file.path(), file.attributes())
                            .headers(tagging)
                            .headers(retention)
                            .headers(condition),
                        content)));
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    if (!multipart) {
      throw StoreException.invalid(
          uri(file.path()),
          "is over 5 GiB, which S3 takes only in parts, and fs.s3a.multipart.uploads.enabled is false.");
    }
    normalization.requireKept(file.path());
    OpenUpload open =
        bucket.withTags(
            file.attributes(),
            tagging -> OpenUpload.create(bucket, file, tagging, uploader.mayKnowCrc32c()));
    return uploader.upload(file, open);
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    OpenUpload open = OpenUpload.parse(file.path(), token);
    return open == null
        ? null
        : uploader.upload(file, open).resume(token.equals(open.token(bucket)), parts);
  }

  @Override
  public boolean canCopyFrom(Store source) {
    return source instanceof S3Store other && bucket.sharesServerAndUserWith(other.bucket);
  }

  @Override
  public @Nullable Receipt copy(
      Store source,
      Entry file,
      String path,
      @Nullable Attributes attributes,
      Precondition precondition)
      throws StoreException {
    normalization.requireKept(path);
    if (attributes == null) {
      return uploader.serverCopy.object(
          (S3Store) source, file, path, Map.of(), Map.of(), precondition);
    }
    Map<String, String> headers = new HashMap<>(bucket.creating(path, attributes));
    headers.put(profile.headerPrefix() + "metadata-directive", bucket.service.replaceDirective());
    Map<String, String> tagging = new HashMap<>(bucket.headers.tagging(attributes));
    tagging.put(
        profile.headerPrefix() + "tagging-directive", bucket.service.replaceTagsDirective());
    return uploader.serverCopy.object((S3Store) source, file, path, headers, tagging, precondition);
  }

  @Override
  protected void writeMarker(String path, Attributes attributes) throws StoreException {
    normalization.requireKept(path);
    // Buckets with object lock refuse a write that has no checksum.
    Request request =
        creating(path, attributes)
            .header("content-md5", Algorithm.MD5.newHasher().finish().base64());
    if (!bucket.isKnownServer()) {
      request.headers(MarkerContentType.header(attributes));
    }
    // Archive classes bill a minimum size and time for each object.
    request.headers.remove(profile.headerPrefix() + "storage-class");
    bucket.call(request);
  }

  private Request creating(String key, Attributes attributes) throws StoreException {
    return Request.object("PUT", key).headers(bucket.creating(key, attributes));
  }

  @Override
  public void delete(String path) throws StoreException {
    if (!shortRetention.deleteVersions(path)) {
      bucket.call(Request.object("DELETE", path));
    }
  }

  @Override
  public void deleteVersion(Entry file) throws StoreException {
    conditions.delete(file);
  }

  @Override
  public Set<String> deleteTogether(List<Entry> files) throws StoreException {
    return deletes.batch(files);
  }
}
