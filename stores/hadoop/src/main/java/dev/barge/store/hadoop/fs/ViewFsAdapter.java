package dev.barge.store.hadoop.fs;

import dev.barge.store.Attribute;
import dev.barge.store.BoundedCache;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Delegation;
import dev.barge.store.Entry;
import dev.barge.store.Lazy;
import dev.barge.store.Names;
import dev.barge.store.Payload;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.HadoopPaths;
import dev.barge.store.hadoop.metadata.Inode;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.viewfs.ConfigUtil;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A mount table. Work on files goes straight to the mounted file system, since Hadoop's view has no
 * concat, no overwriting rename and no paged listing, and cannot tell that a file is open.
 */
final class ViewFsAdapter implements FsAdapter {

  private final ViewFileSystem table;
  private final HadoopFsAdapter view;
  private final FileSystems fileSystems;
  private final @Nullable Path fallback;

  /** Each with its slash. */
  private final List<String> mountPoints = new ArrayList<>();

  /** Mount points with several targets, which only the view can keep alike. */
  private final List<String> replicated = new ArrayList<>();

  private final Map<String, HadoopFsAdapter> mounted = new HashMap<>();
  private final Map<String, @Nullable Store> stores = new HashMap<>();
  private final BoundedCache<String, Lazy<Mounted>> directories = new BoundedCache<>();

  ViewFsAdapter(ViewFileSystem table, FileSystems fileSystems) {
    this.table = table;
    this.view = fileSystems.adapter(table);
    this.fileSystems = fileSystems;
    String name =
        Objects.requireNonNullElse(
            table.getUri().getAuthority(), ConfigUtil.getDefaultMountTableName(table.getConf()));
    String link = table.getConf().getTrimmed("fs.viewfs.mounttable." + name + ".linkFallback");
    this.fallback = link == null ? null : new Path(link);
    for (ViewFileSystem.MountPoint point : table.getMountPoints()) {
      String path = Names.asDirectory(point.getMountedOnPath().toUri().getPath().substring(1));
      mountPoints.add(path);
      if (point.getTargetFileSystemPaths().length > 1) {
        replicated.add(path);
      }
    }
  }

  /** Whether this is a mount point, or a directory of the table above one. */
  private boolean isInTable(String path) {
    String directory = Names.asDirectory(path);
    return directory.isEmpty() || mountPoints.stream().anyMatch(at -> at.startsWith(directory));
  }

  private Mounted inView(String path) {
    return new Mounted(view, root(table.getUri()), path);
  }

  /** Where the files of an existing directory are. */
  private Mounted directory(String path) throws IOException {

    return directories
        .get(path, Lazy::new)
        .get(() -> replicated.stream().anyMatch(path::startsWith) ? inView(path) : resolve(path));
  }

  private Mounted resolve(String directory) throws IOException {
    URI real = view.call(() -> table.resolvePath(view.path(directory))).toUri();
    if (!root(real).equals(root(table.getUri()))) {
      return mounted(real, "");
    }
    return fallback == null ? inView(directory) : mounted(fallback.toUri(), directory);
  }

  private synchronized Mounted mounted(URI uri, String below) throws IOException {
    String root = root(uri);
    String path = Names.asDirectory(uri.getPath().replaceFirst("^/", "")) + below;
    HadoopPaths.refuseReserved(path, root + path);
    HadoopFsAdapter fs = mounted.get(root);
    if (fs == null) {
      fs = fileSystems.adapter(fileSystems.open(URI.create(root)));
      mounted.put(root, fs);
    }
    return new Mounted(fs, root, path);
  }

  private static String root(URI uri) {
    return uri.getScheme() + "://" + Objects.toString(uri.getRawAuthority(), "") + "/";
  }

  private Mounted file(String path) throws IOException {
    if (isInTable(path)) {
      return inView(path);
    }
    Mounted parent = directory(Names.parent(path));
    return new Mounted(parent.fs(), parent.root(), parent.path() + Names.last(path));
  }

  @Override
  public @Nullable DirectPath direct(String file) throws IOException {
    return direct(file(file), file);
  }

  private synchronized @Nullable DirectPath direct(Mounted real, String shown)
      throws StoreException {
    if (!stores.containsKey(real.root())) {
      stores.put(real.root(), fileSystems.openDirectly(real.root()));
    }
    Store store = stores.get(real.root());
    return store == null ? null : new DirectPath(store, real.path(), root(table.getUri()) + shown);
  }

  @Override
  public Map<String, Mounted> mounts(String path) throws IOException {
    Map<String, Mounted> found = new LinkedHashMap<>();
    found.put(path, nearest(path));
    if (path.equals(Names.asDirectory(path))) {
      for (String point : mountPoints) {
        if (point.startsWith(path)) {
          found.put(point, nearest(point));
        }
      }
    }
    // The table's own directories hold no files, and none can be written there.
    found
        .entrySet()
        .removeIf(
            shown ->
                shown.getValue().fs() == view
                    && replicated.stream().noneMatch(shown.getKey()::startsWith));
    return found;
  }

  /** Where a path is or would be. */
  private Mounted nearest(String path) throws IOException {
    for (String above = path.endsWith("/") ? path : Names.parent(path);
        ;
        above = Names.parent(above)) {
      try {
        Mounted real = directory(above);
        return new Mounted(real.fs(), real.root(), real.path() + path.substring(above.length()));
      } catch (FileNotFoundException e) {
        if (above.isEmpty()) {
          throw e;
        }
      }
    }
  }

  @Override
  public @Nullable Entry status(String path) throws IOException {
    try {
      Mounted real = file(path);
      Entry entry = real.fs().status(real.path());
      return entry == null ? null : entry.at(entry.isDirectory() ? Names.asDirectory(path) : path);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  @Override
  public @Nullable Entry restat(Entry file) throws IOException {
    Mounted real = file(file.path());
    Entry entry = real.fs().restat(file.at(real.path()));
    return entry == null ? null : entry.at(file.path());
  }

  @Override
  public Pages list(String directory) {
    return new Pages() {
      private @Nullable Pages pages;

      @Override
      public @Nullable List<Entry> next() throws IOException {
        if (pages == null) {
          boolean mountsBelow =
              mountPoints.stream()
                  .anyMatch(at -> at.startsWith(directory) && !at.equals(directory));
          Mounted real = mountsBelow ? inView(directory) : directory(directory);
          DirectPath direct = direct(real, directory);
          pages = direct != null ? direct.list() : real.fs().list(real.path());
        }
        List<Entry> page = pages.next();
        return page == null
            ? null
            : page.stream().map(entry -> entry.at(directory + Names.last(entry.path()))).toList();
      }
    };
  }

  @Override
  public boolean isOpen(String path) throws IOException {
    Mounted real = file(path);
    return real.fs().isOpen(real.path());
  }

  @Override
  public InputStream open(Entry file, ByteRange range) throws IOException {
    Mounted real = file(file.path());
    return real.fs().open(file.at(real.path()), range);
  }

  @Override
  public boolean isHdfs(String path) throws IOException {
    Mounted real = file(path);
    return real.fs().isHdfs(real.path());
  }

  @Override
  public boolean isBehindRouter(String path) throws IOException {
    Mounted real = file(path);
    return real.fs().isBehindRouter(real.path());
  }

  @Override
  public boolean inOtherSubcluster(String work, String path) throws IOException {
    Mounted real = file(work);
    return real.fs().inOtherSubcluster(real.path(), file(path).path());
  }

  @Override
  public @Nullable Checksum crc(String path) throws IOException {
    Mounted real = file(path);
    return real.fs().crc(real.path());
  }

  @Override
  public long blockBytes(String directory) throws IOException {
    Mounted real = directory(directory);
    if (real.fs() == view && replicated.stream().noneMatch(directory::startsWith)) {
      throw StoreException.invalid(
          real.root() + directory,
          "is a directory of the mount table, which holds no files. Write below a mount point.");
    }
    return real.fs().blockBytes(real.path());
  }

  @Override
  public Verification create(String path, Layout layout, Payload content) throws IOException {
    Mounted real = file(path);
    return real.fs().create(real.path(), layout, content);
  }

  @Override
  public void append(String path, boolean durable, long length, Content content)
      throws IOException {
    Mounted real = file(path);
    real.fs().append(real.path(), durable, length, content);
  }

  @Override
  public void concat(String first, List<String> rest) throws IOException {
    Mounted real = file(first);
    String directory = Names.parent(real.path());
    real.fs().concat(real.path(), rest.stream().map(path -> directory + Names.last(path)).toList());
  }

  @Override
  public void truncate(String path, long length) throws IOException {
    Mounted real = file(path);
    real.fs().truncate(real.path(), length);
  }

  @Override
  public void recoverLease(String path) throws IOException {
    Mounted real = file(path);
    real.fs().recoverLease(real.path());
  }

  @Override
  public boolean rename(String from, String to) throws IOException {
    Mounted source = file(from);
    Mounted target = file(to);
    return source.fs() == target.fs() && source.fs().rename(source.path(), target.path());
  }

  @Override
  public boolean hasAtomicRename(String path) throws IOException {
    Mounted real = file(path);
    return real.fs().hasAtomicRename(real.path());
  }

  @Override
  public void renameAtomically(String from, String to, Options.Rename option) throws IOException {
    if (isInTable(to)) {
      throw StoreException.isADirectory(root(table.getUri()) + to);
    }
    Mounted real = file(from);
    real.fs().renameAtomically(real.path(), file(to).path(), option);
  }

  @Override
  public boolean delete(String path) throws IOException {
    Mounted real = file(path);
    return !isInTable(path) && real.fs().delete(real.path());
  }

  @Override
  public boolean trash(String path) throws IOException {
    Mounted real = file(path);
    return real.fs().trash(real.path());
  }

  @Override
  public boolean makeDirectories(String path, int mode) throws IOException {
    return view.makeDirectories(path, mode);
  }

  @Override
  public void addPermissions(String path, int mode, int bits) throws IOException {
    Mounted real = file(path);
    real.fs().addPermissions(real.path(), mode, bits);
  }

  /** Layouts mean something only if everything that is mounted is HDFS. */
  @Override
  public Set<Attribute> preservable() {
    boolean allHdfs =
        Stream.concat(
                Stream.ofNullable(fallback).map(Path::toString),
                Stream.of(table.getMountPoints())
                    .flatMap(point -> Stream.of(point.getTargetFileSystemPaths())))
            .allMatch(target -> target.startsWith("hdfs:"));
    return allHdfs && replicated.isEmpty() ? Attribute.ALL : COMMON_ATTRIBUTES;
  }

  @Override
  public Inode inode(String path) throws IOException {
    Mounted real = file(path);
    return real.fs().inode(real.path());
  }

  /** Hadoop's view asks every file system that it mounts. */
  @Override
  public Optional<Delegation> delegate(String store) throws IOException {
    return view.delegate(store);
  }

  @Override
  public List<String> hosts(Entry file, ByteRange range) throws IOException {
    Mounted real = file(file.path());
    return real.fs().hosts(file.at(real.path()), range);
  }

  @Override
  public synchronized void close() throws IOException {
    stores.values().stream().filter(Objects::nonNull).forEach(Store::close);
    mounted.values().forEach(IOUtils::closeStream);
    view.close();
  }
}
