package dev.barge.store.local;

import dev.barge.store.Access;
import dev.barge.store.Appending;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.CoarseClock;
import dev.barge.store.Details;
import dev.barge.store.DiskAccess;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.Renaming;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Upload;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The local file system. */
final class LocalStore
    implements Store, FileIds, CoarseClock, DiskAccess, AttributeAccess, Renaming, Appending {
  /** Every change of an attribute moves the change time, which is part of the version. */
  private static final Traits TRAITS =
      Traits.fileSystem(Traits.Parts.of(LocalUpload.PART_BYTES), Traits.Requests.NONE)
          .with(Flag.VERSION_COVERS_ATTRIBUTES)
          .preserving(LocalAttributes.PRESERVABLE);

  /** A network file system stamps files by its server's clock. */
  private static final long MAX_SKEW_MILLIS = TimeUnit.DAYS.toMillis(1);

  private final Path workingDirectory;
  private final LocalRenames renames = new LocalRenames();
  private final RateLimitedScan<OpenForWriting> writers =
      new RateLimitedScan<>(() -> OpenForWriting.scan("/proc"), RateLimitedScan.Clock.SYSTEM);

  LocalStore(Path workingDirectory) {
    this.workingDirectory = workingDirectory;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public String identity() {
    return "file";
  }

  @Override
  public String uri(String path) {
    return LocalFiles.uri(path);
  }

  /** Follows the links in what the user typed, so that no later step needs to follow any. */
  @Override
  public String resolve(String typedPath) throws StoreException {
    try {
      Path path =
          workingDirectory.resolve(LocalFiles.WINDOWS ? WindowsFiles.typed(typedPath) : typedPath);
      Path existing = path;
      while (existing.getParent() != null && !Files.exists(existing)) {
        existing = existing.getParent();
      }
      Path real = existing.toRealPath();
      for (int i = existing.getNameCount(); i < path.getNameCount(); i++) {
        real = real.resolve(path.getName(i));
      }
      return LocalFiles.path(real.normalize());
    } catch (InvalidPathException e) {
      if (LocalFiles.WINDOWS && !Names.parent(typedPath).equals(typedPath)) {
        // It may be a glob, which is no path there.
        return Names.asDirectory(resolve(Names.parent(typedPath)))
            + Names.withoutSlash(Names.last(typedPath));
      }
      throw StoreException.invalid(typedPath, LocalFiles.NOT_ENCODABLE + ".");
    } catch (IOException e) {
      // The link to a pipe leads to no path.
      if (e instanceof NoSuchFileException && Files.exists(workingDirectory.resolve(typedPath))) {
        throw StoreException.invalid(typedPath, "is a pipe. Write - for standard input or output.");
      }
      throw LocalFiles.translate(typedPath, e);
    }
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    String name = Names.withoutSlash(path);
    if (LocalFiles.WINDOWS && WindowsFiles.nameProblem("", name) != null) {
      return null;
    }
    try {
      return LocalFiles.entry(name, LocalFiles.file(name));
    } catch (IOException e) {
      // Nothing can have a name that is too long, though a glob may be.
      if (!name.isEmpty() && Names.fileSystemProblem(name) != null) {
        return null;
      }
      throw LocalFiles.translate(uri(path), e);
    }
  }

  @Override
  public Listing children(String directory) {
    return new LocalListing(directory);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    String problem = Names.fileSystemProblem(name);
    if (problem == null && LocalFiles.WINDOWS) {
      return WindowsFiles.nameProblem(directory, name);
    }
    return problem != null || LocalFiles.encodes(name) ? problem : LocalFiles.NOT_ENCODABLE;
  }

  @Override
  public Details provenDetails(Entry file) {
    return Details.dated(List.of(), file);
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    try {
      FileChannel channel =
          FileChannel.open(
              LocalFiles.file(file.path()), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
      return LocalDownload.of(file, channel, range);
    } catch (NoSuchFileException e) {
      throw StoreException.vanished(uri(file.path()));
    } catch (IOException e) {
      throw LocalFiles.translate(uri(file.path()), e);
    }
  }

  @Override
  public long settleMillis(Entry file) {
    return System.currentTimeMillis() - LocalFiles.changedMillis(file) > MAX_SKEW_MILLIS
        ? 0
        : LocalFiles.tickMillis(file);
  }

  @Override
  public boolean isBeingWritten(Entry file, long sinceNanos) {
    try {
      return LocalFiles.LINUX && file.isFile() && writers.since(sinceNanos).include(file);
    } catch (InterruptedException e) {
      // No scan has cleared it.
      Thread.currentThread().interrupt();
      return true;
    }
  }

  @Override
  public boolean isSameFile(String earlierVersion, Entry file) {
    return !earlierVersion.matches("-?\\d+(:-?\\d{1,19}){3}")
        || (LocalFiles.WINDOWS
            ? WindowsFiles.isSameFile(earlierVersion, file)
            : LocalFiles.isSameFile(earlierVersion, file));
  }

  /** The time is the listed one, since a move changes a directory's as it empties it. */
  @Override
  public Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    try {
      return Attributes.of(entry.access())
          .preserving(
              attributesOf(entry)
                  .read(wanted)
                  .with(Attribute.TIMES, Long.toString(entry.modifiedMillis())));
    } catch (NoSuchFileException e) {
      throw StoreException.vanished(uri(entry.path()));
    } catch (IOException e) {
      throw LocalFiles.translate(uri(entry.path()), e);
    }
  }

  @Override
  public Entry setAttributes(Entry entry, Attributes attributes) throws StoreException {
    String uri = uri(entry.path());
    Entry before = stat(entry.path());
    if (before == null
        || before.kind() != entry.kind()
        || (entry.isFile() && !before.version().equals(entry.version()))) {
      throw StoreException.changed(uri);
    }
    try {
      attributesOf(entry).apply(attributes.preserved());
    } catch (IOException e) {
      throw LocalFiles.translate(uri, e);
    }
    Entry after = stat(entry.path());
    long modified =
        Objects.requireNonNullElse(
            attributes.preserved().number(Attribute.TIMES), before.modifiedMillis());
    if (after == null || (entry.isFile() && !LocalFiles.isUnedited(after, before, modified))) {
      throw StoreException.changed(uri);
    }
    return after;
  }

  @Override
  public Preserved numericIds(Entry entry) throws StoreException {
    try {
      return attributesOf(entry).ids();
    } catch (IOException e) {
      throw LocalFiles.translate(uri(entry.path()), e);
    }
  }

  private LocalAttributes attributesOf(Entry entry) {
    return new LocalAttributes(uri(entry.path()), LocalFiles.file(entry.path()));
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    Entry work = Names.isWorkFile(Names.last(token)) ? stat(token) : null;
    if (work != null && isHardLinked(work)) {
      // It was published, and its run killed before it dropped this name. It is not ours to write.
      delete(token);
      return null;
    }
    return work != null && work.isFile() ? new LocalUpload(file, token, renames) : null;
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    return LocalUpload.writeWhole(file, content, renames);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return LocalUpload.begin(file, renames);
  }

  @Override
  public void createDirectory(String path, @Nullable Access access) throws StoreException {
    Path directory = LocalFiles.file(path);
    try {
      Files.createDirectory(directory, LocalFiles.permissions(Access.directoryMode(access)));
      LocalFiles.restoreGroupAccess(directory, access);
    } catch (NoSuchFileException e) {
      createDirectory(Names.parent(path), null);
      createDirectory(path, access);
    } catch (FileAlreadyExistsException e) {
      // A link could lead out of the target.
      if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
        throw StoreException.notADirectory(directory.toString());
      }
      if (LocalFiles.WINDOWS) {
        WindowsFiles.requireOwnName(directory);
      }
    } catch (IOException e) {
      throw LocalFiles.translate(uri(path), e);
    }
  }

  @Override
  public void delete(String path) throws StoreException {
    try {
      Files.deleteIfExists(LocalFiles.file(path));
    } catch (IOException e) {
      throw LocalFiles.translate(uri(path), e);
    }
  }

  @Override
  public boolean removeIfEmpty(String directory) throws StoreException {
    Path file = LocalFiles.file(directory);
    try {
      return Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS) && Files.deleteIfExists(file);
    } catch (DirectoryNotEmptyException e) {
      return false;
    } catch (IOException e) {
      throw LocalFiles.translate(uri(directory), e);
    }
  }

  @Override
  public boolean rename(String from, String to) throws StoreException {
    try {
      renames.move(LocalFiles.file(from), LocalFiles.file(to), Precondition.ABSENT);
      return true;
    } catch (AtomicMoveNotSupportedException e) {
      return false;
    } catch (IOException e) {
      throw LocalFiles.translate(uri(from), e);
    }
  }

  @Override
  public boolean renamesTrees(String path) {
    return true;
  }

  @Override
  public boolean isHardLinked(Entry file) {
    try {
      return file.isFile() && LocalFiles.isHardLinked(LocalFiles.file(file.path()));
    } catch (IOException e) {
      // Deleting it will tell what is wrong.
      return false;
    }
  }

  @Override
  public boolean canAppendTo(Entry file) {
    // There Java cannot tell whether other hard links would grow too.
    return !LocalFiles.WINDOWS;
  }

  @Override
  public void append(Entry file, Payload tail, boolean durable) throws StoreException {
    LocalAppend.append(file, tail);
  }

  @Override
  public void makeDurable(String file) throws StoreException {
    if (LocalFiles.WINDOWS) {
      WindowsFiles.flush(LocalFiles.file(file));
      return;
    }
    for (String path = file; !path.isEmpty(); path = Names.parent(path)) {
      try (FileChannel channel = FileChannel.open(LocalFiles.file(path), StandardOpenOption.READ)) {
        channel.force(true);
      } catch (IOException e) {
        // Directories further up may be closed to us or read-only, and then we did not make them.
        if (path.length() >= Names.parent(file).length()) {
          throw LocalFiles.translate(uri(path), e);
        }
      }
    }
  }

  @Override
  public void close() {}
}
