package dev.barge.store.hadoop.fs;

import static dev.barge.store.hadoop.fs.FsErrors.translating;

import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.BufferedWrites;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.CoarseClock;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Delegating;
import dev.barge.store.Delegation;
import dev.barge.store.Details;
import dev.barge.store.Diagnostics;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Listing;
import dev.barge.store.Locality;
import dev.barge.store.Mounts;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Probes;
import dev.barge.store.Receipt;
import dev.barge.store.Renaming;
import dev.barge.store.RequestGate;
import dev.barge.store.RereadCheck;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Trash;
import dev.barge.store.Upload;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.HadoopErrors;
import dev.barge.store.hadoop.HadoopPaths;
import dev.barge.store.hadoop.metadata.Layouts;
import dev.barge.store.hadoop.metadata.Versions;
import dev.barge.store.hadoop.write.WorkFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The store over an {@link FsAdapter}. It trusts the file system with as little as it can. */
public final class FsStore
    implements Store,
        Mounts,
        FileIds,
        CoarseClock,
        BufferedWrites,
        AttributeAccess,
        ConditionalDelete,
        Trash,
        Renaming,
        Delegating,
        Locality,
        Diagnostics {

  /** What a client is taken to queue for one file. */
  private static final long QUEUE_BYTES = 2 << 20;

  private final FsAdapter fs;
  private final Traits traits;
  private final String root;
  private final String identity;
  private final Versions versions;
  private final WorkFiles workFiles;
  private final FsReader reader;
  private final FsAttributes attributes;

  /**
   * Creates a store.
   *
   * @param root the URI of the root, with its slash and no credentials
   */
  public FsStore(FsAdapter fs, String root, String identity, Settings settings)
      throws StoreException {
    this(
        fs, root, identity, ConcatProbe.best(settings), settings.gate(), new RereadCheck(settings));
  }

  private FsStore(
      FsAdapter fs,
      String root,
      String identity,
      ConcatProbe.JoinMethod best,
      RequestGate gate,
      RereadCheck reread) {
    this.fs = fs;
    this.traits = traitsOf(fs, root);
    this.root = root;
    this.identity = identity;
    this.versions = new Versions(identity);
    this.workFiles = new FsWriter(fs, root, versions, best, gate);
    this.attributes = new FsAttributes(fs, root);
    this.reader = new FsReader(fs, root, reread);
  }

  private static Traits traitsOf(FsAdapter fs, String root) {
    Traits.Parts parts = Traits.Parts.of(WorkFiles.MIN_PART_BYTES);
    Traits traits =
        (root.startsWith("file:")
                ? Traits.fileSystem(parts, Traits.Requests.NONE)
                : Traits.fileSystem(parts, new Traits.Requests(4, 7, 4)).with(Flag.SLOW_STREAMS))
            .preserving(fs.preservable());
    return fs instanceof ViewFsAdapter && !traits.preservable().equals(Attribute.ALL)
        ? traits.with(Flag.MIXED_MOUNTS)
        : traits;
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  public Probes probes() throws StoreException {
    return fs.probes();
  }

  @Override
  public Optional<Delegation> delegate() throws StoreException {
    return translating(root, () -> fs.delegate(identity));
  }

  @Override
  public List<String> hosts(Entry file, ByteRange range) throws StoreException {
    return reader.reading(file, () -> fs.hosts(file, range));
  }

  @Override
  public String identity() {
    return identity;
  }

  @Override
  public String uri(String path) {
    return root + path;
  }

  @Override
  public String resolve(String typedPath) throws StoreException {
    String path = Names.normalized(typedPath);
    HadoopPaths.refuseReserved(path, uri(path));
    return path;
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    return stat(path, () -> Optional.ofNullable(fs.fullStatus(Names.withoutSlash(path))));
  }

  private @Nullable Entry stat(String path, Call<Optional<Entry>> look) throws StoreException {
    try {
      return look.run().map(versions::of).orElse(null);
    } catch (IOException | RuntimeException | LinkageError e) {
      StoreException failure = FsErrors.explain(uri(path), e);
      // A file on the way, or a name that cannot exist, is an error to many file systems.
      if (HadoopErrors.meansAbsence(e)
          || (failure.kind() == Kind.INVALID && path.indexOf(':') >= 0)) {
        return null;
      }
      throw failure;
    }
  }

  @Override
  public List<Place> realPlaces(String path) throws StoreException {
    List<Place> places = new ArrayList<>();
    translating(uri(path), () -> fs.mounts(path))
        .forEach(
            (shownAt, real) -> {
              String name = identity + " " + mapping(shownAt, real.path()) + " " + real.root();
              places.add(
                  new Place(
                      new FsStore(
                          real.fs(),
                          real.root(),
                          name,
                          ConcatProbe.JoinMethod.NONE,
                          RequestGate.OPEN,
                          reader.reread()),
                      real.path()));
            });
    return places.isEmpty() ? List.of(new Place(this, path)) : places;
  }

  /** The same for every path in one mount, so that its paths can be compared as the view's are. */
  private static String mapping(String shownAt, String real) {
    while (!shownAt.isEmpty() && Names.last(shownAt).equals(Names.last(real))) {
      shownAt = Names.parent(shownAt);
      real = Names.parent(real);
    }
    return shownAt + ":" + real;
  }

  @Override
  public Listing children(String directory) {
    FsAdapter.Pages pages = fs.list(directory);
    return () ->
        translating(uri(directory), () -> Optional.ofNullable(pages.next()))
            .map(page -> page.stream().map(versions::of).toList())
            .orElse(null);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    if (name.indexOf(':') >= 0) {
      return "Hadoop allows no colon in a name";
    }
    // Its paths are URIs, which put these two spaces into their normal form.
    if (name.indexOf(0x2000) >= 0 || name.indexOf(0x2001) >= 0) {
      return "Hadoop would change U+2000 and U+2001 in a name";
    }
    return Names.fileSystemProblem(name);
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return reader.details(file);
  }

  @Override
  public Details provenDetails(Entry file) throws StoreException {
    DirectPath direct = reader.direct(file);
    if (direct != null) {
      return direct.provenDetails(file);
    }
    List<Checksum> stored = reader.crc(file);
    if (!stored.isEmpty()) {
      confirmUnchanged(file);
    }
    return Details.dated(stored, file);
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    return reader.read(file, range);
  }

  @Override
  public void confirmUnchanged(Entry file) throws StoreException {
    DirectPath direct = reader.direct(file);
    if (direct != null) {
      direct.confirmUnchanged(file);
      return;
    }
    Entry now = stat(file.path(), () -> Optional.ofNullable(fs.restat(file)));
    if (now == null) {
      throw StoreException.vanished(uri(file.path()));
    }
    if (now.isOpen()) {
      throw reader.stillOpen(file);
    }
    if (!now.version().equals(file.version())) {
      throw StoreException.changed(uri(file.path()));
    }
  }

  @Override
  public boolean isSameFile(String earlierVersion, Entry file) {
    return Versions.isSameFile(earlierVersion, file.version());
  }

  @Override
  public long settleMillis(Entry file) {
    return Versions.settleMillis(file);
  }

  @Override
  public long memoryToWrite(String path, long length, Preserved layout) {
    return Layouts.memoryToWrite(Math.min(length, QUEUE_BYTES), Layouts.policy(layout));
  }

  @Override
  public Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    return Attributes.of(entry.access())
        .preserving(reader.reading(entry, () -> attributes.read(entry, wanted)));
  }

  @Override
  public Entry setAttributes(Entry entry, Attributes values) throws StoreException {
    String uri = uri(entry.path());
    Entry before = translating(uri, () -> attributes.present(entry));
    if (entry.isFile() && !versions.of(before).version().equals(entry.version())) {
      throw StoreException.changed(uri);
    }
    Entry after = translating(uri, () -> attributes.set(before, values.preserved()));
    // An edit meanwhile must not become part of the version. After a new time, the caller compares.
    boolean retimed = values.preserved().unmetBy(before.listed()).contains(Attribute.TIMES);
    return versions.of(retimed ? after : after.identifiedBy(before.version()));
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    DirectPath direct =
        translating(uri(file.path()), () -> Optional.ofNullable(fs.direct(file.path())))
            .orElse(null);
    return direct != null ? direct.write(file, content) : workFiles.writeWhole(file, content);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return workFiles.begin(file);
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    return workFiles.resume(file, token, parts);
  }

  @Override
  public void createDirectory(String path, @Nullable Access access) throws StoreException {
    String name = Names.withoutSlash(path);
    Entry existing = stat(name);
    if (existing != null && !existing.isDirectory()) {
      throw StoreException.notADirectory(uri(name));
    }
    if (existing != null) {
      return;
    }
    if (!translating(uri(path), () -> fs.makeDirectories(name, Access.directoryMode(access)))) {
      throw StoreException.failed(uri(path), "cannot be created. Check the permissions above it.");
    }
    Entry created = access != null && access.groupOnlyBits() != 0 ? stat(name) : null;
    if (created != null) {
      workFiles.restoreGroupAccess(created, access);
    }
  }

  @Override
  public void delete(String path) throws StoreException {
    workFiles.delete(path);
  }

  @Override
  public void trash(Entry file) throws StoreException {
    requireClosed(file);
    String path = file.path();
    boolean taken;
    try {
      taken = translating(uri(path), () -> fs.trash(path));
    } catch (StoreException e) {
      if (stat(path) == null) {
        return;
      }
      throw new StoreException(
          e.kind(),
          uri(path),
          "cannot be moved to the trash: " + e.reason() + " Or give --skip-trash.",
          e);
    }
    if (!taken) {
      delete(path);
    }
  }

  @Override
  public void deleteVersion(Entry file) throws StoreException {
    requireClosed(file);
    delete(file.path());
  }

  private void requireClosed(Entry file) throws StoreException {
    if (translating(uri(file.path()), () -> fs.hasHiddenLease(file.path()))) {
      throw reader.stillOpen(file);
    }
  }

  /** Looks first, since some file systems delete a directory's contents without being told to. */
  @Override
  public boolean removeIfEmpty(String directory) throws StoreException {
    Entry entry = stat(directory);
    if (entry == null || !entry.isDirectory() || directory.isEmpty()) {
      return false;
    }
    return translating(
        uri(directory),
        () -> {
          FsAdapter.Pages pages = fs.list(entry.path());
          for (List<Entry> page = pages.next(); page != null; page = pages.next()) {
            if (!page.isEmpty()) {
              return false;
            }
          }
          try {
            return fs.delete(Names.withoutSlash(directory));
          } catch (PathIsNotEmptyDirectoryException e) {
            return false;
          }
        });
  }

  @Override
  public boolean rename(String from, String to) throws StoreException {
    // Only a NameNode is sure to refuse a taken name.
    if (!translating(uri(to), () -> fs.isHdfs(to) && !fs.isBehindRouter(to))) {
      requireNoFile(to);
    }
    try {
      if (translating(uri(from), () -> fs.rename(from, to))) {
        return true;
      }
    } catch (StoreException e) {
      if (HadoopErrors.isNameTaken(e)) {
        requireNoFile(to);
      }
      if (!e.reason().contains("encryption zone")) {
        throw e;
      }
    }
    requireNoFile(to);
    return false;
  }

  private void requireNoFile(String path) throws StoreException {
    Precondition.ABSENT.require(uri(path), stat(path));
  }

  @Override
  public boolean renamesTrees(String path) throws StoreException {
    return translating(uri(path), () -> fs.isHdfs(path));
  }

  @Override
  public void close() {
    // Every published file was closed and checked before, so a failure does not matter.
    IOUtils.closeStream(fs);
  }
}
