package dev.barge.store.oci;

import dev.barge.http.objects.ObjectStore;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Upload;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One bucket of Oracle Cloud Object Storage. */
final class OciStore extends ObjectStore {
  static final int PAGE_KEYS = 1000;
  private static final Traits TRAITS =
      Traits.objectStore(
          OciUpload.PARTS.traits(/* copyAboveBytes= */ 0), /* requestsToDelete= */ 2.0 / PAGE_KEYS);

  private final OciReader reader;
  private final OciWriter writer;
  private final OciDeletes deletes;
  private volatile boolean mayInspect;

  OciStore(Bucket bucket, @Nullable String tier, Settings settings) throws StoreException {
    super(bucket, PAGE_KEYS, settings);

    this.reader = new OciReader(bucket);
    this.writer = new OciWriter(bucket, preconditions(), tier);
    this.deletes = new OciDeletes(bucket);
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  protected Page list(PageRequest request) throws StoreException {
    Page page = reader.page(request);
    mayInspect = true;
    return page;
  }

  @Override
  protected @Nullable Entry object(String key) throws StoreException {
    Entry found = reader.object(key);
    if (found == null && !mayInspect) {
      // To HEAD, a denial looks like a missing object. A listing takes the same right, and tells.
      list(new PageRequest(key, true, 1, "", null));
    }
    return found;
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return Bucket.nameProblem(directory + name);
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return ObjectHeaders.details(reader.head(file));
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    return reader.read(file, range);
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    return writer.whole(file, content);
  }

  /** A marker gets the bucket's own tier, as the colder ones bill a minimum time. */
  @Override
  protected void writeMarker(String path, Attributes attributes) throws StoreException {
    writer.put(writer.creating(path, attributes), Payload.EMPTY);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return writer.begin(file);
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    return writer.resume(file, token, parts);
  }

  @Override
  public void delete(String path) throws StoreException {
    deletes.one(path, null);
  }

  @Override
  public void deleteVersion(Entry file) throws StoreException {
    deletes.one(file.path(), file.version());
  }

  @Override
  public Set<String> deleteTogether(List<Entry> files) throws StoreException {
    return deletes.batch(files);
  }
}
