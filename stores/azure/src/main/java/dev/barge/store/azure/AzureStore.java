package dev.barge.store.azure;

import dev.barge.http.objects.ObjectStore;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.store.Access;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.SinglePutFallback;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Upload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One container, of a flat or a hierarchical account. */
final class AzureStore extends ObjectStore implements SinglePutFallback {
  private static final int NEAR_PAGE_KEYS = 1000;

  private static final Traits TRAITS =
      Traits.objectStore(
              BlockUpload.PARTS.traits(/* copyAboveBytes= */ 0),
              /* requestsToDelete= */ 1.0 / BlobDeletes.BATCH_BLOBS + 1.0 / NEAR_PAGE_KEYS)
          .with(Flag.DIRECTORIES_TAKE_NAMES)
          .without(Flag.LISTS_RANGES);

  private final Container container;
  private final BlobReader reader;
  private final BlobListing listing;
  private final BlobWriter writer;
  private final BlobDeletes deletes;
  private final Directories directories;

  private final OrderedListing.Server server =
      new OrderedListing.Server() {
        @Override
        public Listing pages(String prefix, boolean oneLevel) {
          return oneLevel ? AzureStore.super.children(prefix) : AzureStore.super.keys(prefix, "");
        }

        @Override
        public boolean isHierarchical() {
          return listing.isHierarchical();
        }
      };

  AzureStore(Container container, AzureSettings settings) throws StoreException {
    super(container, BlobListing.PAGE_KEYS, settings.settings());
    this.container = container;
    this.listing = new BlobListing(container);
    this.reader = new BlobReader(container, listing);
    this.writer = new BlobWriter(container, preconditions(), settings);
    this.deletes = new BlobDeletes(container, reader);
    this.directories = new Directories(container, reader, writer.metadata);
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  protected Page list(PageRequest request) throws StoreException {
    return listing.page(request, reader);
  }

  @Override
  protected @Nullable Entry object(String key) throws StoreException {
    return reader.entry(key);
  }

  /** A listing that started at a name would lack the directories that the server has before it. */
  @Override
  protected boolean startsAfter() {
    return false;
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    Entry entry = super.stat(path);
    return entry == null && path.endsWith("/") ? directories.marker(path) : entry;
  }

  @Override
  public Listing children(String directory) {
    return new OrderedListing(server, directory, true, super.children(directory));
  }

  @Override
  public Listing keys(String prefix, String after) {
    if (!after.isEmpty()) {
      return pageNear(prefix, after);
    }
    Listing keys = super.keys(prefix, "");
    return new OrderedListing(
        server,
        prefix,
        false,
        prefix.endsWith("/") ? directories.markedBefore(prefix, keys) : keys);
  }

  private Listing pageNear(String prefix, String after) {
    return new Listing() {
      private boolean listed;

      @Override
      public @Nullable List<Entry> nextPage() throws StoreException {
        if (listed) {
          return null;
        }
        List<Entry> page =
            new ArrayList<>(
                list(new PageRequest(prefix, false, NEAR_PAGE_KEYS, after, null)).entries());
        page.sort(Comparator.comparing(Entry::path, Names::compare));
        listed = true;
        return page;
      }
    };
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return BlobNames.problem(directory + name);
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return file.isDirectory() ? directories.details(file.path()) : reader.details(file);
  }

  @Override
  public Details provenDetails(Entry file) throws StoreException {
    return reader.provenDetails(file);
  }

  @Override
  protected Map<String, String> fetchTags(Entry file) throws StoreException {
    return reader.tags(file);
  }

  @Override
  public boolean keepsTags() {
    return writer.keepsTags();
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    return reader.read(file, range);
  }

  @Override
  public void confirmUnchanged(Entry file) throws StoreException {
    reader.head(file);
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    return writer.whole(file, content);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return BlockUpload.begin(container, writer, file);
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    return BlockUpload.resume(container, writer, file, token);
  }

  @Override
  public boolean takesOnlyWhole(String path, long size, StoreException failure) {
    // An archived source fails with the same code.
    return size <= BlobWriter.MAX_WHOLE_BYTES
        && failure.subject().equals(uri(path))
        && AzureErrors.refusesBlocks(failure);
  }

  @Override
  public void createDirectory(String path, @Nullable Access access) throws StoreException {
    directories.create(path, Attributes.of(access), /* replacing= */ false);
  }

  @Override
  protected void writeMarker(String path, Attributes attributes) throws StoreException {
    directories.create(path, attributes, /* replacing= */ true);
  }

  @Override
  public void delete(String path) throws StoreException {
    deletes.named(path);
  }

  @Override
  public void deleteVersion(Entry file) throws StoreException {
    deletes.version(file.path(), file.version());
  }

  @Override
  public Set<String> deleteTogether(List<Entry> files) throws StoreException {
    return deletes.together(files);
  }

  @Override
  public boolean removeIfEmpty(String directory) throws StoreException {
    return directories.removeIfEmpty(directory, super.children(directory), deletes);
  }
}
