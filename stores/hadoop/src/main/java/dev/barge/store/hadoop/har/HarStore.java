package dev.barge.store.hadoop.har;

import dev.barge.store.Ability;
import dev.barge.store.ByteRange;
import dev.barge.store.CoarseClock;
import dev.barge.store.Delegating;
import dev.barge.store.Delegation;
import dev.barge.store.Details;
import dev.barge.store.Diagnostics;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Locality;
import dev.barge.store.Location;
import dev.barge.store.Mounts;
import dev.barge.store.Names;
import dev.barge.store.Probes;
import dev.barge.store.Providers;
import dev.barge.store.ReadOnlyStore;
import dev.barge.store.RereadCheck;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.UncheckedReads;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Another store, in which each Hadoop archive is a directory of its members. Paths are the other
 * store's, and so is the identity, so that a target that holds an archive is seen to overlap it.
 */
final class HarStore extends ReadOnlyStore
    implements Mounts, UncheckedReads, CoarseClock, Delegating, Locality, Diagnostics {

  private static final String SUFFIX = ".har/";

  private final Store under;

  /** Null where the user wrote the other store's own URIs. */
  private final @Nullable String harRoot;

  private final Map<String, Archive> archives = new ConcurrentHashMap<>();

  private HarStore(Store under, @Nullable String harRoot) {
    this.under = under;
    this.harRoot = harRoot;
  }

  static Store unpacking(Location location, Settings settings) throws StoreException {
    return new HarStore(holder(location, settings), null);
  }

  /** For {@code har://SCHEME-AUTHORITY/PATH}, and {@code har:///PATH} in fs.defaultFS. */
  static Store ofArchives(Location location, Settings settings) throws StoreException {
    String[] inner = location.authority().split("-", 2);
    if (location.authority().isEmpty()) {
      Settings.Value value = settings.find(List.of("fs.defaultFS"));
      Location root = Location.parse(value == null ? "file:///" : value.text(), settings.secrets());
      inner = new String[] {root.scheme(), root.authority()};
    }
    String scheme = inner[0].toLowerCase(Locale.ROOT);
    if (inner.length < 2 || scheme.isEmpty() || scheme.equals("har")) {
      throw StoreException.invalid(
          location.toString(),
          "does not say where the archive is. Write har://hdfs-HOST:PORT/PATH/NAME.har, or har:///PATH/NAME.har for fs.defaultFS.");
    }
    Location at =
        new Location(
            scheme, scheme.equals("file") ? "" : inner[1], location.path(), location.login());
    return new HarStore(holder(at, settings), "har://" + location.authority() + "/");
  }

  private static Store holder(Location location, Settings settings) throws StoreException {
    Store store = Providers.unwrapped(location, settings).open(location, settings);
    if (!store.traits().has(Flag.CAN_LIST)) {
      store.close();
      throw StoreException.invalid(
          location.toString(),
          "cannot be listed, so archives cannot be read there. Copy them first.");
    }
    return store;
  }

  @Override
  public Traits traits() {
    return under
        .traits()
        .with(Flag.REAL_DIRECTORIES, Flag.DIRECTORIES_TAKE_NAMES)
        .without(Flag.LISTS_LATE, Flag.VERSION_COVERS_ATTRIBUTES, Flag.MIXED_MOUNTS)
        .preserving(Set.of());
  }

  @Override
  public boolean has(Class<? extends Ability> ability) {
    return ability == Mounts.class || (super.has(ability) && under.has(ability));
  }

  @Override
  public String identity() {
    return under.identity();
  }

  @Override
  public String uri(String path) {
    return harRoot == null ? under.uri(path) : harRoot + path;
  }

  /** The other store resolves the way to the archive, and knows nothing of what is in it. */
  @Override
  public String resolve(String typedPath) throws StoreException {
    int suffix = (typedPath + "/").indexOf(SUFFIX);
    if (harRoot == null || suffix < 0) {
      return under.resolve(typedPath);
    }
    int end = suffix + SUFFIX.length() - 1;
    StringBuilder path = new StringBuilder(under.resolve(typedPath.substring(0, end)));
    for (String component : typedPath.substring(end).split("/", -1)) {
      if (!component.isEmpty() && !component.equals(".")) {
        path.append('/').append(component);
      }
    }
    return path.toString();
  }

  @Override
  public Probes probes() throws StoreException {
    Probes below = Diagnostics.probes(under);
    return below.withOfFile(
        file -> {
          Index.Member member = member(file);
          return below.ofFile().apply(member == null ? file : member.part());
        });
  }

  @Override
  public RereadCheck rereadCheck() {
    return under.as(UncheckedReads.class).rereadCheck();
  }

  @Override
  public Optional<Delegation> delegate() throws StoreException {
    return Delegating.delegate(under);
  }

  @Override
  public List<String> hosts(Entry file, ByteRange range) throws StoreException {
    Index.Member member = member(file);
    return member == null
        ? Locality.hosts(under, file, range)
        : Locality.hosts(under, member.part(), member.inPart(range));
  }

  @Override
  public List<Place> realPlaces(String path) throws StoreException {
    return Mounts.realPlaces(under, path);
  }

  /** The outermost archive that the path is or is in. */
  private @Nullable Archive archiveOf(String path) throws StoreException {
    String whole = Names.asDirectory(path);
    for (int at = whole.indexOf(SUFFIX); at >= 0; at = whole.indexOf(SUFFIX, at + 1)) {
      Archive archive =
          archives.computeIfAbsent(
              whole.substring(0, at + SUFFIX.length()),
              directory -> new Archive(under, directory, /* showsStrays= */ harRoot == null));
      if (archive.exists()) {
        return archive;
      }
    }
    return null;
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    Archive archive = archiveOf(path);
    if (archive != null && !archive.directory.equals(Names.asDirectory(path))) {
      return archive.index().entry(path);
    }
    Entry entry = under.stat(archive == null ? path : archive.directory);
    if (archive == null && entry != null && harRoot != null) {
      throw StoreException.invalid(
          uri(path),
          "is not in a Hadoop archive, which is a directory NAME.har that holds _index and _masterindex."
              + " For a tree with archives in it, use its own URI and --unpack-har.");
    }
    return entry;
  }

  @Override
  public Listing children(String directory) {
    return new Listing() {
      private @Nullable Listing listing;

      @Override
      public @Nullable List<Entry> nextPage() throws StoreException {
        if (listing == null) {
          Archive archive = archiveOf(directory);
          listing = archive == null ? plain(directory) : archive.index().children(directory);
        }
        return listing.nextPage();
      }

      @Override
      public void close() {
        if (listing != null) {
          listing.close();
        }
      }
    };
  }

  private Listing plain(String directory) {
    return under.traits().realDirectories()
        ? under.children(directory)
        : new BucketDirectory(under, directory);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return under.nameProblem(directory, name);
  }

  /** Null for a file that is in no archive. */
  private Index.@Nullable Member member(Entry file) throws StoreException {
    Archive archive =
        file.version().startsWith(Index.VERSION_PREFIX) ? archiveOf(file.path()) : null;
    if (archive == null) {
      return null;
    }
    Index.Member member = archive.index().member(file.path());
    if (member == null || !member.version().equals(file.version())) {
      throw StoreException.changed(uri(file.path()));
    }
    return member;
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return member(file) == null ? under.details(file) : Details.of(file);
  }

  @Override
  public Details provenDetails(Entry file) throws StoreException {
    return member(file) == null ? under.provenDetails(file) : Details.of(file);
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    Index.Member member = member(file);
    if (member == null) {
      return under.read(file, range);
    }
    if (range.length() == 0) {
      return Download.of(Details.of(file), (buffer, offset, length) -> -1, () -> {});
    }
    Download part = under.read(member.part(), member.inPart(range));
    return Download.of(Details.of(file), part::read, part::close);
  }

  @Override
  public void confirmUnchanged(Entry file) throws StoreException {
    Index.Member member = member(file);
    under.confirmUnchanged(member == null ? file : member.part());
  }

  @Override
  public long settleMillis(Entry file) {
    return file.version().startsWith(Index.VERSION_PREFIX)
        ? 0
        : CoarseClock.settleMillis(under, file);
  }

  @Override
  public StoreException refusal(String path) {
    return harRoot != null
        ? super.refusal(path)
        : StoreException.invalid(
            "--unpack-har",
            "is for sources that are only read, so " + uri(path) + " cannot be changed.");
  }

  @Override
  public void close() {
    under.close();
  }
}
