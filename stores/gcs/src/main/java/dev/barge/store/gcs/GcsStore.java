package dev.barge.store.gcs;

import dev.barge.http.objects.ObjectStore;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Preconditions;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Upload;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One Cloud Storage bucket. An object's version is its generation. */
final class GcsStore extends ObjectStore implements ServerSideCopy {
  private static final int MAX_NAME_BYTES = 1024;
  private static final int PAGE_KEYS = 1000;
  private static final String RESERVED_PREFIX = ".well-known/acme-challenge/";

  /** A free name has the generation 0. */
  static final Preconditions.Syntax CONDITION =
      version -> Map.of("ifGenerationMatch", version == null ? "0" : version);

  private final Bucket bucket;
  private final Traits traits;

  private final GcsReader reader;
  private final Rewrites rewrites;

  GcsStore(Bucket bucket, Settings settings) throws StoreException {
    super(bucket, PAGE_KEYS, settings);
    this.bucket = bucket;
    this.reader =
        new GcsReader(bucket, new DefaultCacheControl(bucket, settings.client().isRemote()));
    this.rewrites = new Rewrites(bucket, preconditions());

    this.traits =
        Traits.objectStore(
            bucket.options.partSizes().traits(/* copyAboveBytes= */ Long.MAX_VALUE),
            /* requestsToDelete= */ 1.0 / GcsDeletes.BATCH_OBJECTS + 1.0 / PAGE_KEYS);
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  protected Page list(PageRequest request) throws StoreException {
    return reader.page(request);
  }

  @Override
  protected @Nullable Entry object(String key) throws StoreException {
    return reader.object(key);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    String key = directory + name;
    if (key.isEmpty() || key.equals(".") || key.equals("..")) {
      return "a Cloud Storage name cannot be empty, \".\" or \"..\"";
    }
    if (key.indexOf('\r') >= 0 || key.indexOf('\n') >= 0) {
      return "a Cloud Storage name cannot hold a line break";
    }
    if (key.startsWith(RESERVED_PREFIX)) {
      return "a Cloud Storage name cannot start with " + RESERVED_PREFIX;
    }
    return Names.utf8Length(key) > MAX_NAME_BYTES
        ? "a Cloud Storage name is at most " + MAX_NAME_BYTES + " bytes long"
        : null;
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return reader.details(file);
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    return reader.read(file, range);
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    return preconditions()
        .enforce(
            file.path(),
            file.precondition(),
            CONDITION,
            condition ->
                SingleRequestUpload.send(
                    bucket,
                    file.path(),
                    file.attributes(),
                    Names.isBookkeeping(file.path()) ? null : bucket.options.storageClass(),
                    condition,
                    content));
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return GcsUpload.begin(bucket, preconditions(), file);
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    return GcsUpload.resume(bucket, preconditions(), file, token, parts);
  }

  @Override
  public boolean canCopyFrom(Store source) {
    return source instanceof GcsStore other && bucket.sharesServerAndUserWith(other.bucket);
  }

  @Override
  public @Nullable Receipt copy(
      Store source,
      Entry file,
      String path,
      @Nullable Attributes attributes,
      Precondition precondition)
      throws StoreException {
    return rewrites.copy(((GcsStore) source).bucket, file, path, attributes, precondition);
  }

  @Override
  protected void writeMarker(String path, Attributes attributes) throws StoreException {
    // Markers are listed and looked at often, which costs more in a cold class.
    SingleRequestUpload.send(bucket, path, attributes, null, Map.of(), Payload.EMPTY);
  }

  @Override
  public void delete(String path) throws StoreException {
    GcsDeletes.one(bucket, path, null);
  }

  @Override
  public void deleteVersion(Entry file) throws StoreException {
    GcsDeletes.one(bucket, file.path(), file.version());
  }

  @Override
  public Set<String> deleteTogether(List<Entry> files) throws StoreException {
    return GcsDeletes.many(bucket, files);
  }
}
