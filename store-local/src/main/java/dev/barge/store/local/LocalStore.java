package dev.barge.store.local;

import dev.barge.store.Access;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** The local file system. */
final class LocalStore implements Store {
  private static final Traits TRAITS = Traits.fileSystem(LocalUpload.PART_BYTES);

  private final Path workingDirectory;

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
      Path path = workingDirectory.resolve(typedPath);
      Path existing = path;
      while (existing.getParent() != null && !Files.exists(existing)) {
        existing = existing.getParent();
      }
      Path real = existing.toRealPath();
      for (int i = existing.getNameCount(); i < path.getNameCount(); i++) {
        real = real.resolve(path.getName(i));
      }
      return real.normalize().toString().substring(1);
    } catch (InvalidPathException e) {
      throw StoreException.invalid(typedPath, LocalFiles.NOT_ENCODABLE + ".");
    } catch (IOException e) {
      throw LocalFiles.translate(typedPath, e);
    }
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    String name = Names.withoutSlash(path);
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
    return problem != null || LocalFiles.encodes(name) ? problem : LocalFiles.NOT_ENCODABLE;
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    try {
      FileChannel channel =
          FileChannel.open(
              LocalFiles.file(file.path()), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
      return new LocalDownload(file, channel, range.offset());
    } catch (NoSuchFileException e) {
      throw StoreException.vanished(uri(file.path()));
    } catch (IOException e) {
      throw LocalFiles.translate(uri(file.path()), e);
    }
  }

  @Override
  public Verification write(NewFile file, Payload content) throws StoreException {
    return LocalUpload.writeWhole(file, content);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return LocalUpload.begin(file);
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
  public void close() {}
}
