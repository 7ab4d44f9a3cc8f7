package dev.barge.core.escape;

import dev.barge.store.Ability;
import dev.barge.store.Access;
import dev.barge.store.Appending;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.BufferedWrites;
import dev.barge.store.BulkDelete;
import dev.barge.store.ByteRange;
import dev.barge.store.CoarseClock;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Delegating;
import dev.barge.store.Delegation;
import dev.barge.store.Details;
import dev.barge.store.Diagnostics;
import dev.barge.store.DiskAccess;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Locality;
import dev.barge.store.Location;
import dev.barge.store.Mounts;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Probes;
import dev.barge.store.Receipt;
import dev.barge.store.Renaming;
import dev.barge.store.RereadCheck;
import dev.barge.store.SequentialReads;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.SharedReads;
import dev.barge.store.SinglePutFallback;
import dev.barge.store.Snapshots;
import dev.barge.store.Snapshotting;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Tagging;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Trash;
import dev.barge.store.UncheckedReads;
import dev.barge.store.Upload;
import dev.barge.store.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A store that holds any name, by way of {@link Escapes}. Its paths are the original ones, and its
 * URIs are those under which other programs find the files.
 */
public final class EscapedStore
    implements Store,
        SharedReads,
        Appending,
        AttributeAccess,
        BufferedWrites,
        BulkDelete,
        CoarseClock,
        ConditionalDelete,
        Delegating,
        Diagnostics,
        DiskAccess,
        FileIds,
        KeyAccess,
        Locality,
        Mounts,
        Renaming,
        SequentialReads,
        ServerSideCopy,
        SinglePutFallback,
        Snapshotting,
        Tagging,
        Trash,
        UncheckedReads,
        Views {
  /** The key behind {@code --escape-names}. */
  public static final String SETTING = "fs.barge.escape.names";

  private final Store under;
  private final Escapes escapes;

  public EscapedStore(Store under) {
    this.under = under;
    this.escapes = new Escapes(under::nameProblem);
  }

  /** The store that has the files. */
  public static Store bare(Store store) {
    return store instanceof EscapedStore escaped ? escaped.under : store;
  }

  /** How any store spells its paths. */
  public static Escapes escapesOf(Store store) {
    return store instanceof EscapedStore escaped ? escaped.escapes : Escapes.NONE;
  }

  /** As {@link #nameProblem}, where a slash at the end of the name is part of a file's. */
  public static @Nullable String problemAsStored(Store store, String directory, String name) {
    Escapes escapes = escapesOf(store);
    return bare(store).nameProblem(escapes.stored(directory), escapes.stored(name));
  }

  static Entry storedIn(Store store, Entry entry) {
    return store instanceof EscapedStore escaped ? escaped.stored(entry) : entry;
  }

  String stored(String path) {
    return escapes.stored(path);
  }

  private Entry stored(Entry entry) {
    return entry.at(stored(entry.path()));
  }

  private NewFile stored(NewFile file) {
    return file.at(stored(file.path()));
  }

  /**
   * Another program may have given a file a name that is not safe here, and that leads to another.
   */
  Entry original(Entry entry) {
    String path = escapes.original(entry.path());
    return stored(path).equals(entry.path())
        ? entry.at(path)
        : Entry.unusable(
            path,
            "stands for %s, whose name needs an escape and has none. Copy it without --escape-names."
                .formatted(under.uri(entry.path())));
  }

  /** The spellings sort in another order, so a listing cannot start exactly after a key. */
  @Override
  public Traits traits() {
    Traits traits = under.traits();
    return traits.has(Flag.LISTS_RANGES) ? traits.without(Flag.LISTS_RANGES) : traits;
  }

  @Override
  public boolean has(Class<? extends Ability> ability) {
    return under.has(ability);
  }

  @Override
  public String identity() {
    return under.identity();
  }

  @Override
  public String uri(String path) {
    return under.uri(stored(path));
  }

  @Override
  public String resolve(String typedPath) throws StoreException {
    return escapes.original(under.resolve(typedPath));
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    Entry entry = under.stat(stored(path));
    return entry == null ? null : original(entry);
  }

  @Override
  public @Nullable Entry statFile(String path) throws StoreException {
    Entry entry = under.as(KeyAccess.class).statFile(stored(path));
    return entry == null ? null : original(entry);
  }

  @Override
  public Store seenFrom(Location location) throws StoreException {
    Store view = under.as(Views.class).seenFrom(location);
    return view.equals(under) ? this : new EscapedStore(view);
  }

  @Override
  public List<Place> realPlaces(String path) throws StoreException {
    List<Place> places = new ArrayList<>();
    for (Place place : under.as(Mounts.class).realPlaces(stored(path))) {
      EscapedStore store = place.store().equals(under) ? this : new EscapedStore(place.store());
      places.add(new Place(store, store.escapes.original(place.path())));
    }
    return places;
  }

  @Override
  public Listing children(String directory) {
    return new EscapedListing(this, under.children(stored(directory)), "");
  }

  @Override
  public Listing children(String directory, String after) {
    return new EscapedListing(
        this,
        under.as(KeyAccess.class).children(stored(directory), escapes.storedPrefix(after)),
        "");
  }

  @Override
  public Listing keys(String prefix, String after) {
    return new EscapedListing(
        this,
        under.as(KeyAccess.class).keys(escapes.storedPrefix(prefix), escapes.storedPrefix(after)),
        prefix);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return escapes.problem(directory, name);
  }

  @Override
  public int requestsToRead(Entry file) {
    return SharedReads.requestsToRead(under, stored(file));
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return under.details(stored(file));
  }

  @Override
  public Details provenDetails(Entry file) throws StoreException {
    return under.provenDetails(stored(file));
  }

  @Override
  public Map<String, String> tags(Entry file) throws StoreException {
    return under.as(Tagging.class).tags(stored(file));
  }

  @Override
  public boolean keepsTags() {
    return under.as(Tagging.class).keepsTags();
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    return under.read(stored(file), range);
  }

  @Override
  public RereadCheck rereadCheck() {
    return under.as(UncheckedReads.class).rereadCheck();
  }

  @Override
  public boolean readsInOrder(Entry file) {
    return under.as(SequentialReads.class).readsInOrder(stored(file));
  }

  @Override
  public boolean readsOnlyHere(Entry file) {
    return under.as(SequentialReads.class).readsOnlyHere(stored(file));
  }

  @Override
  public void confirmUnchanged(Entry file) throws StoreException {
    under.confirmUnchanged(stored(file));
  }

  @Override
  public long settleMillis(Entry file) {
    return under.as(CoarseClock.class).settleMillis(stored(file));
  }

  @Override
  public boolean isBeingWritten(Entry file, long sinceNanos) {
    return under.as(DiskAccess.class).isBeingWritten(stored(file), sinceNanos);
  }

  @Override
  public boolean isSameFile(String earlierVersion, Entry file) {
    return under.as(FileIds.class).isSameFile(earlierVersion, stored(file));
  }

  @Override
  public long memoryToWrite(String path, long length, Preserved layout) throws StoreException {
    return under.as(BufferedWrites.class).memoryToWrite(stored(path), length, layout);
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    return under.write(stored(file), content);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return new EscapedUpload(this, under.begin(stored(file)));
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    Upload upload = under.resume(stored(file), token, parts);
    return upload == null ? null : new EscapedUpload(this, upload);
  }

  @Override
  public boolean takesOnlyWhole(String path, long size, StoreException failure) {
    return under.as(SinglePutFallback.class).takesOnlyWhole(stored(path), size, failure);
  }

  @Override
  public boolean canCopyFrom(Store source) {
    return under.as(ServerSideCopy.class).canCopyFrom(bare(source));
  }

  @Override
  public @Nullable Receipt copy(
      Store source,
      Entry file,
      String path,
      @Nullable Attributes attributes,
      Precondition precondition)
      throws StoreException {
    return under
        .as(ServerSideCopy.class)
        .copy(bare(source), storedIn(source, file), stored(path), attributes, precondition);
  }

  @Override
  public void createDirectory(String path, @Nullable Access access) throws StoreException {
    under.createDirectory(stored(path), access);
  }

  @Override
  public Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    return under.as(AttributeAccess.class).attributes(stored(entry), wanted);
  }

  @Override
  public Entry setAttributes(Entry entry, Attributes attributes) throws StoreException {
    return original(under.as(AttributeAccess.class).setAttributes(stored(entry), attributes));
  }

  @Override
  public Preserved numericIds(Entry entry) throws StoreException {
    return under.as(DiskAccess.class).numericIds(stored(entry));
  }

  @Override
  public void requireRoom(String path, Attributes attributes) throws StoreException {
    under.as(AttributeAccess.class).requireRoom(stored(path), attributes);
  }

  @Override
  public void delete(String path) throws StoreException {
    under.delete(stored(path));
  }

  @Override
  public void trash(Entry file) throws StoreException {
    under.as(Trash.class).trash(stored(file));
  }

  @Override
  public void deleteVersion(Entry file) throws StoreException {
    under.as(ConditionalDelete.class).deleteVersion(stored(file));
  }

  @Override
  public Set<String> deleteTogether(List<Entry> files) throws StoreException {
    return under
        .as(BulkDelete.class)
        .deleteTogether(files.stream().map(this::stored).toList())
        .stream()
        .map(escapes::original)
        .collect(Collectors.toSet());
  }

  @Override
  public boolean removeIfEmpty(String directory) throws StoreException {
    return under.removeIfEmpty(stored(directory));
  }

  @Override
  public boolean rename(String from, String to) throws StoreException {
    return under.as(Renaming.class).rename(stored(from), stored(to));
  }

  @Override
  public boolean renamesTrees(String path) throws StoreException {
    return under.as(Renaming.class).renamesTrees(stored(path));
  }

  @Override
  public boolean isHardLinked(Entry file) {
    return under.as(DiskAccess.class).isHardLinked(stored(file));
  }

  @Override
  public boolean canAppendTo(Entry file) {
    return under.as(Appending.class).canAppendTo(stored(file));
  }

  @Override
  public void append(Entry file, Payload tail, boolean durable) throws StoreException {
    under.as(Appending.class).append(stored(file), tail, durable);
  }

  @Override
  public Snapshots snapshotsOf(String directory) throws StoreException {
    return new EscapedSnapshots(
        escapes, directory, under.as(Snapshotting.class).snapshotsOf(stored(directory)));
  }

  @Override
  public void makeDurable(String path) throws StoreException {
    under.as(DiskAccess.class).makeDurable(stored(path));
  }

  @Override
  public Optional<Delegation> delegate() throws StoreException {
    return under.as(Delegating.class).delegate();
  }

  @Override
  public List<String> hosts(Entry file, ByteRange range) throws StoreException {
    return under.as(Locality.class).hosts(stored(file), range);
  }

  @Override
  public Probes probes() throws StoreException {
    return under.as(Diagnostics.class).probes();
  }

  @Override
  public void close() {
    under.close();
  }
}
