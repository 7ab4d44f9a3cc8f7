package dev.barge.http.objects;

import dev.barge.http.RouteProbes;
import dev.barge.store.Ability;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.BulkDelete;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Details;
import dev.barge.store.Diagnostics;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.Probes;
import dev.barge.store.RereadCheck;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Tagging;
import dev.barge.store.UncheckedReads;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A store of keys, which finds a file by its key and a directory by listing. */
public abstract class ObjectStore
    implements Store,
        KeyAccess,
        Tagging,
        UncheckedReads,
        AttributeAccess,
        ConditionalDelete,
        BulkDelete,
        Diagnostics {
  private static final int STAT_PAGE_KEYS = 50;
  private static final String TAGS = "fs.barge.tags";

  private final RestBucket<?> bucket;
  private final int pageKeys;
  private final RereadCheck reread;
  private final boolean readsTags;

  /** Pages of a full listing hold up to {@code pageKeys} keys. */
  protected ObjectStore(RestBucket<?> bucket, int pageKeys, Settings settings)
      throws StoreException {
    this.reread = new RereadCheck(settings);
    this.readsTags = settings.isOn(TAGS);
    this.bucket = bucket;
    this.pageKeys = pageKeys;
  }

  protected abstract Page list(PageRequest request) throws StoreException;

  /** The object with exactly this key, found without listing. Null if there is none. */
  protected abstract @Nullable Entry object(String key) throws StoreException;

  protected Map<String, String> fetchTags(Entry file) throws StoreException {
    return Map.of();
  }

  @Override
  public final Map<String, String> tags(Entry file) throws StoreException {
    return readsTags ? fetchTags(file) : Map.of();
  }

  @Override
  public boolean keepsTags() {
    return false;
  }

  /** Whether the server can start a listing at {@link PageRequest#after}. */
  protected boolean startsAfter() {
    return true;
  }

  /** Whether the server may answer for this key with an object whose key is spelled otherwise. */
  protected boolean mayNormalize(String key) {
    return false;
  }

  protected final Preconditions preconditions() {
    return new Preconditions(this);
  }

  @Override
  public String identity() {
    return bucket.identity();
  }

  @Override
  public String uri(String path) {
    return bucket.uri(path);
  }

  @Override
  public void close() {
    bucket.close();
  }

  @Override
  public Probes probes() {
    return Probes.of(RouteProbes.of(bucket.route()));
  }

  @Override
  public boolean has(Class<? extends Ability> ability) {
    return ability == UncheckedReads.class
        ? reread.isOn() && !bucket.route().origin().secure()
        : Store.super.has(ability);
  }

  @Override
  public RereadCheck rereadCheck() {
    return reread;
  }

  @Override
  public String resolve(String typedPath) {
    return Names.withoutSlash(typedPath);
  }

  @Override
  public Listing children(String directory) {
    return children(directory, "");
  }

  @Override
  public Listing children(String directory, String after) {
    return new KeyListing(this, directory, true, after, pageKeys);
  }

  @Override
  public Listing keys(String prefix, String after) {
    return new KeyListing(this, prefix, false, after, pageKeys);
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    if (path.isEmpty() || path.endsWith("/")) {
      return directory(path);
    }
    Entry found = named(path);
    if (found == null) {
      try {
        return directory(path + "/");
      } catch (StoreException e) {
        throw e.lacksRight()
            ? e.adding("No file has this name, and only a listing finds a directory.")
            : e;
      }
    }
    if (found.size() > 0 || found.isDirectory()) {
      return found;
    }
    // Some tools mark a directory with an empty object of the same name.
    return Objects.requireNonNullElse(OrNull.ifForbidden(() -> directory(path + "/")), found);
  }

  @Override
  public @Nullable Entry statFile(String path) throws StoreException {
    Entry found = path.isEmpty() ? null : named(path);
    return found == null || found.isDirectory() ? null : found;
  }

  private @Nullable Entry named(String key) throws StoreException {
    Entry found = find(key);
    if (found != null
        && mayNormalize(key)
        && Boolean.TRUE.equals(OrNull.ifForbidden(() -> listed(key) == null))) {
      throw StoreException.conflict(
          uri(key),
          "the bucket has this name in another spelling, and takes the two for one. Rename or delete one of them.");
    }
    return found;
  }

  /**
   * What has the key. A listing tells those who may not read it, or lack its encryption key, and
   * those from whom the server hides that a key is missing.
   */
  final @Nullable Entry find(String key) throws StoreException {
    StoreException refusal;
    try {
      return object(key);
    } catch (StoreException e) {
      e.throwUnlessAnswer();
      refusal = e;
    }
    // A refusal must never pass for absence, on which files are overwritten or counted as deleted.
    try {
      return listed(key);
    } catch (StoreException e) {
      if (!e.lacksRight()) {
        throw e;
      }
      ServerError error = ServerError.causeOf(refusal);
      throw error == null || !refusal.lacksRight()
          ? refusal
          : e.adding("To look at a file that exists, " + error.right() + " is enough.");
    }
  }

  final @Nullable Entry listed(String key) throws StoreException {
    List<Entry> page = firstPage(key, STAT_PAGE_KEYS);
    return page == null
        ? null
        : page.stream().filter(entry -> entry.path().equals(key)).findAny().orElse(null);
  }

  private @Nullable Entry directory(String path) throws StoreException {
    return firstPage(path, 1) != null || path.isEmpty() ? Entry.directory(path, 0, null) : null;
  }

  /**
   * The first that is not empty, of one level: asked for one key of a tree, SeaweedFS may give
   * none.
   */
  private @Nullable List<Entry> firstPage(String prefix, int keys) throws StoreException {
    Listing listing = new KeyListing(this, prefix, true, "", keys);
    List<Entry> page = listing.nextPage();
    while (page != null && page.isEmpty()) {
      page = listing.nextPage();
    }
    return page;
  }

  /** Fails unless the object is the listed version. */
  @Override
  public abstract Details details(Entry file) throws StoreException;

  @Override
  public void confirmUnchanged(Entry file) throws StoreException {
    details(file);
  }

  @Override
  public Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    return details(entry).attributes();
  }

  @Override
  public void requireRoom(String path, Attributes attributes) throws StoreException {
    ObjectMetadata.requireRoom(uri(path), attributes);
  }

  @Override
  public Entry setAttributes(Entry entry, Attributes attributes) throws StoreException {
    if (entry.isDirectory()) {
      writeMarker(entry.path(), attributes);
    } else {
      attributes.preserved().requireNone(uri(entry.path()));
    }
    return entry;
  }

  @Override
  public void createDirectory(String path, @Nullable Access access) throws StoreException {
    writeMarker(path, Attributes.of(access));
  }

  /** Writes a directory's marker, in place of any that is there. */
  protected abstract void writeMarker(String directory, Attributes attributes)
      throws StoreException;

  /** Deletes a directory's marker if no other key is below it. */
  @Override
  public boolean removeIfEmpty(String directory) throws StoreException {
    Listing listing = new KeyListing(this, directory, false, "", 2);
    if (Listing.anyMatch(
        listing, entry -> !entry.isDirectory() || !entry.path().equals(directory))) {
      return false;
    }
    delete(directory);
    return true;
  }
}
