package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Access;
import dev.barge.store.Appending;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.AttributeText;
import dev.barge.store.Attributes;
import dev.barge.store.BufferedWrites;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Delegating;
import dev.barge.store.Delegation;
import dev.barge.store.Details;
import dev.barge.store.Diagnostics;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Listing;
import dev.barge.store.Locality;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Probes;
import dev.barge.store.Receipt;
import dev.barge.store.Renaming;
import dev.barge.store.SharedReads;
import dev.barge.store.Snapshots;
import dev.barge.store.Snapshotting;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Trash;
import dev.barge.store.Upload;
import dev.barge.store.Views;
import dev.barge.store.hadoop.HadoopErrors;
import dev.barge.store.hadoop.metadata.BlockHosts;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.metadata.InodeAttributes;
import dev.barge.store.hadoop.metadata.Versions;
import dev.barge.store.hadoop.write.WorkFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One HDFS namespace. */
sealed class HdfsStore
    implements Store,
        SharedReads,
        Views,
        FileIds,
        BufferedWrites,
        AttributeAccess,
        Trash,
        Renaming,
        Appending,
        Snapshotting,
        Delegating,
        Locality,
        Diagnostics
    permits RawStore {

  private final HdfsClient client;
  private final Traits traits;
  private final HdfsOperations files;
  private final HdfsWriter writer;
  private final HdfsTrash trash;
  private final Map<String, Store> views = new ConcurrentHashMap<>();
  private final BlockHosts hosts;
  private final SmallFileReads smallFiles;
  private @Nullable RawStore raw;

  HdfsStore(HdfsClient client) {
    this.client = client;
    long partBytes = Math.max(WorkFiles.MIN_PART_BYTES, client.getConf().getDefaultBlockSize());
    this.traits =
        Traits.fileSystem(
                new Traits.Parts(WorkFiles.MIN_PART_BYTES, 0, size -> partBytes),
                new Traits.Requests(2, 5, 3))
            .preserving(Set.of(Attribute.values()));
    this.files = new HdfsOperations(client);
    this.writer = new HdfsWriter(client, files);
    this.trash = new HdfsTrash(client);

    this.smallFiles = new SmallFileReads(client);
    this.hosts = new BlockHosts(this::locate);
  }

  private BlockLocation[] locate(Entry file) throws StoreException {
    String path = HdfsClient.absolute(file.path());
    return client.call(file.path(), () -> client.getBlockLocations(path, 0, file.size()));
  }

  @Override
  public Optional<Delegation> delegate() throws StoreException {
    return Optional.of(client.delegate());
  }

  @Override
  public List<String> hosts(Entry file, ByteRange range) throws StoreException {
    try {
      return hosts.of(file, range);
    } catch (IOException e) {
      throw HadoopErrors.translate(uri(file.path()), e);
    }
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  public Probes probes() {
    return new HdfsProbes(client).all();
  }

  @Override
  public String identity() {
    return client.identity();
  }

  @Override
  public String uri(String path) {
    return client.uri(path);
  }

  @Override
  public String resolve(String typedPath) {
    return Names.normalized(typedPath);
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    // No such name can exist, and the NameNode would answer with an error.
    if (path.indexOf(':') >= 0) {
      return null;
    }
    Entry entry = files.status(Names.withoutSlash(path));
    if (entry == null) {
      client.requireAllSubclusters(path);
      return null;
    }
    return OrNull.ifMissing(
        () -> entry.isFile() && files.isOpen(path) ? Versions.open(entry) : entry);
  }

  /** One call at most, where {@link #stat} takes two. */
  @Override
  public void confirmUnchanged(Entry file) throws StoreException {
    if (!FileStatuses.version(afterRead(file)).equals(file.version())) {
      throw StoreException.changed(uri(file.path()));
    }
  }

  /**
   * The NameNode has opened any other file than a small one, and so has refused one that is open.
   */
  private HdfsFileStatus afterRead(Entry file) throws StoreException {
    if (!ListedBlock.isSmall(file.size()) || client.router.isPresent()) {
      return present(file);
    }
    HdfsFileStatus status = smallFiles.end(file);
    if (status == null) {
      return present(file);
    }
    if (FileStatuses.isOpen(status)) {
      throw client.stillOpen(file.path());
    }
    if (!file.listed().isEmpty()
        && !file.listed().equals(FileStatuses.listed((FileStatus) status))) {
      // Its rights may have changed, and only an open checks them.
      client.locate(file, ByteRange.whole(file));
    }
    return status;
  }

  @Override
  public boolean isSameFile(String earlierVersion, Entry file) {
    return Versions.isSameFile(earlierVersion, file.version());
  }

  @Override
  public Listing children(String directory) {
    return new HdfsListing(client, directory, smallFiles);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    if (name.indexOf(':') >= 0) {
      return "HDFS allows no colon in a name";
    }
    return Names.fileSystemProblem(name);
  }

  @Override
  public int requestsToRead(Entry file) {
    return smallFiles.callsToRead(file);
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return new Details(List.of(), Attributes.of(inode(file.path()).access(file)));
  }

  private InodeAttributes inode(String path) {
    return HdfsInode.attributes(client, path, path);
  }

  @Override
  public Details provenDetails(Entry file) throws StoreException {
    SmallFileReads.Begun listed = smallFiles.begin(file);
    if (listed != null) {
      Checksum crc = file.size() == 0 ? null : client.compositeCrc(file, listed.blocks());
      requireSame(file, afterRead(file));
      return proven(file, crc, listed.isDated());
    }
    // The status comes first, since asking for the CRC moves the access time.
    HdfsFileStatus status = requireSame(file, present(file));
    // In an encryption zone the stored CRCs cover ciphertext.
    boolean hasCrc = file.size() > 0 && status.getFileEncryptionInfo() == null;
    return proven(
        file, hasCrc ? client.compositeCrc(file.path()) : null, FileStatuses.isDated(status));
  }

  private HdfsFileStatus requireSame(Entry file, HdfsFileStatus status) throws StoreException {
    if (status.getLen() != file.size()
        || !file.version().startsWith(FileStatuses.version(status))) {
      throw StoreException.changed(uri(file.path()));
    }
    return status;
  }

  private static Details proven(Entry file, @Nullable Checksum crc, boolean isDated) {
    List<Checksum> checksums = crc == null ? List.of() : List.of(crc);
    return isDated
        ? Details.dated(checksums, file)
        : new Details(checksums, Attributes.of(file.access()));
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    boolean whole = range.length() == file.size();
    Details details = whole ? details(file) : Details.of(file);
    SmallFileReads.Begun listed = whole ? smallFiles.begin(file) : null;
    return HdfsDownload.open(
        client,
        file,
        range,
        listed != null ? listed.blocks() : client.locate(file, range),
        details);
  }

  @Override
  public long memoryToWrite(String path, long length, Preserved layout) throws StoreException {
    return writer.memoryToWrite(path, length, layout);
  }

  @Override
  public Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    Preserved listed =
        entry.listed().isEmpty()
            ? FileStatuses.listed((FileStatus) present(entry))
            : entry.listed();
    if (wanted.contains(Attribute.CHECKSUM)) {
      listed = listed.with(ChecksumTypes.of(client, entry));
    }
    return Attributes.of(entry.access()).preserving(inode(entry.path()).complete(listed, wanted));
  }

  @Override
  public Entry setAttributes(Entry entry, Attributes values) throws StoreException {
    String path = entry.path();
    Preserved wanted = values.preserved();
    HdfsFileStatus before = present(entry);
    if (before.isDirectory() != entry.isDirectory()
        || (entry.isFile() && !FileStatuses.version(before).equals(entry.version()))) {
      throw StoreException.changed(uri(path));
    }
    Preserved now = FileStatuses.listed((FileStatus) before);
    if (wanted.has(Attribute.XATTR)) {
      now = inode(path).complete(now, Set.of(Attribute.XATTR));
    }
    inode(path).apply(entry.isDirectory(), now, wanted);
    long modified =
        Objects.requireNonNullElse(wanted.number(Attribute.TIMES), before.getModificationTime());
    // An edit meanwhile gives the file another version than this, so the next run sees it.
    return entry.isDirectory()
        ? entry
        : Entry.file(
            path,
            entry.size(),
            modified,
            Versions.withTime(entry.version(), modified),
            entry.access());
  }

  private HdfsFileStatus present(Entry entry) throws StoreException {
    HdfsFileStatus status = client.status(entry.path());
    if (status == null) {
      throw StoreException.vanished(uri(entry.path()));
    }
    return status;
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    return writer.writeWhole(file, content);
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
  public void createDirectory(String path, @Nullable Access access) throws StoreException {
    // Only a new directory's group may be given rights, so that case needs a look first.
    boolean groupHasRights = access != null && access.groupOnlyBits() != 0 && stat(path) == null;
    FsPermission permission = new FsPermission((short) Access.directoryMode(access));
    client.call(path, () -> client.mkdirs(HdfsClient.absolute(path), permission, true));
    Entry created = groupHasRights ? files.status(path) : null;
    if (created != null) {
      writer.restoreGroupAccess(created, access);
    }
  }

  @Override
  public void delete(String path) throws StoreException {
    writer.delete(path);
  }

  @Override
  public void trash(Entry file) throws StoreException {
    if (!trash.take(file.path())) {
      delete(file.path());
    }
  }

  @Override
  public boolean removeIfEmpty(String directory) throws StoreException {
    HdfsFileStatus status = client.status(directory);
    return status != null
        && status.isDirectory()
        // A router would remove it from each subcluster where it is empty, and report success.
        && status.getChildrenNum() <= 0
        && client.call(
            directory,
            () -> {
              try {
                return client.delete(HdfsClient.absolute(directory), /* recursive= */ false);
              } catch (PathIsNotEmptyDirectoryException e) {
                return false;
              }
            });
  }

  @Override
  public boolean rename(String from, String to) throws StoreException {
    try {
      client.rename(from, from, to, Options.Rename.NONE);
      return true;
    } catch (StoreException e) {
      if (e.reason().contains("encryption zone")) {
        return false;
      }
      if (HadoopErrors.isNameTaken(e)) {
        Precondition.ABSENT.require(uri(to), stat(to));
      }
      throw e;
    }
  }

  @Override
  public boolean renamesTrees(String path) {
    return true;
  }

  @Override
  public boolean canAppendTo(Entry file) {
    return AttributeText.NONE.equals(file.listed().get(Attribute.EC));
  }

  @Override
  public void append(Entry file, Payload tail, boolean durable) throws StoreException {
    confirmUnchanged(file);
    ByteRange range = new ByteRange(file.size(), tail.length());
    Attributes layout = Attributes.only(ChecksumTypes.of(client, file));
    NewFile longer = new NewFile(file.path(), range.end(), layout, "", durable);
    writer.append(longer, file.path(), range, tail::writeTo);
  }

  @Override
  public Snapshots snapshotsOf(String directory) throws StoreException {
    return HdfsSnapshots.covering(client, this, directory);
  }

  @Override
  public Store seenFrom(Location location) throws StoreException {
    if (RawStore.holds(resolve(location.path())) && !traits().has(Flag.CIPHERTEXT)) {
      return raw().seenFrom(location);
    }
    return location.query().isEmpty()
        ? this
        : views.computeIfAbsent(
            location.query(), snapshot -> new SnapshotView(client, this, snapshot));
  }

  private synchronized RawStore raw() throws StoreException {
    if (raw == null) {
      raw = new RawStore(client.call("", client::raw), this);
    }
    return raw;
  }

  @Override
  public void close() {
    // Every published file was closed and checked before, so a failure does not matter.
    IOUtils.closeStream(client);
  }
}
