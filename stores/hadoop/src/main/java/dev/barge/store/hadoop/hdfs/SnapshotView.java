package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Delegating;
import dev.barge.store.Delegation;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Locality;
import dev.barge.store.Mounts;
import dev.barge.store.Names;
import dev.barge.store.ReadOnlyStore;
import dev.barge.store.SharedReads;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A namespace in which one directory is as a snapshot has it. Files keep their usual paths and
 * versions, so ledgers and reports do not depend on which snapshot was read.
 */
final class SnapshotView extends ReadOnlyStore
    implements Mounts, AttributeAccess, Delegating, Locality, SharedReads {

  private final HdfsClient client;
  private final HdfsStore live;
  private final String root;
  private final String snapshotRoot;

  /** {@code snapshot} is the snapshottable directory's path, followed by the snapshot's name. */
  SnapshotView(HdfsClient client, HdfsStore live, String snapshot) {
    this.client = client;
    this.live = live;
    this.root = Names.parent(snapshot);
    this.snapshotRoot = HdfsSnapshots.snapshotRoot(root, Names.last(snapshot));
  }

  private String inside(String path) {
    if (path.startsWith(root)) {
      return snapshotRoot + path.substring(root.length());
    }
    return root.equals(path + "/") ? snapshotRoot : path;
  }

  private Entry inside(Entry entry) {
    return entry.at(inside(entry.path()));
  }

  private Entry outside(Entry entry) {
    String path = entry.path();
    return path.startsWith(snapshotRoot)
        ? entry.at(root + path.substring(snapshotRoot.length()))
        : entry;
  }

  @Override
  public Traits traits() {
    return live.traits();
  }

  @Override
  public String identity() {
    return live.identity();
  }

  @Override
  public String uri(String path) {
    return live.uri(path);
  }

  @Override
  public String resolve(String typedPath) throws StoreException {
    return live.resolve(typedPath);
  }

  /** A file that is written to find an overlap would never show in a snapshot. */
  @Override
  public List<Place> realPlaces(String path) throws StoreException {
    return List.of(new Place(live, path));
  }

  @Override
  public Optional<Delegation> delegate() throws StoreException {
    return live.delegate();
  }

  @Override
  public List<String> hosts(Entry file, ByteRange range) throws StoreException {
    return live.hosts(inside(file), range);
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    Entry entry = live.stat(inside(path));
    return entry == null ? null : outside(entry);
  }

  @Override
  public Listing children(String directory) {
    Listing listing = live.children(inside(directory));
    return () -> {
      List<Entry> page = listing.nextPage();
      return page == null ? null : page.stream().map(this::outside).toList();
    };
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return live.nameProblem(directory, name);
  }

  @Override
  public Details details(Entry file) throws StoreException {
    requireClosed(file);
    return live.details(inside(file));
  }

  @Override
  public Details provenDetails(Entry file) throws StoreException {
    return live.provenDetails(inside(file));
  }

  /** One more, which asks whether it is closed. */
  @Override
  public int requestsToRead(Entry file) {
    return live.requestsToRead(inside(file)) + 1;
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    requireClosed(file);
    return live.read(inside(file), range);
  }

  /** A snapshot lists and opens an unfinished file as if it were finished, and too short. */
  private void requireClosed(Entry file) throws StoreException {
    String path = HdfsClient.absolute(inside(file.path()));
    if (!client.call(file.path(), () -> client.isFileClosed(path))) {
      throw StoreException.changed(
          uri(file.path()),
          "is still open for writing. A later run copies it, once its writer has closed it.");
    }
  }

  @Override
  public void confirmUnchanged(Entry file) throws StoreException {
    live.confirmUnchanged(inside(file));
  }

  @Override
  public Entry setAttributes(Entry entry, Attributes attributes) throws StoreException {
    throw refusal(entry.path());
  }

  @Override
  public Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    return live.attributes(inside(entry), wanted);
  }

  @Override
  public void close() {}
}
