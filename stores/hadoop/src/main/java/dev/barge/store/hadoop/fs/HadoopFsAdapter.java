package dev.barge.store.hadoop.fs;

import dev.barge.store.Attribute;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Delegation;
import dev.barge.store.Entry;
import dev.barge.store.Payload;
import dev.barge.store.RequestGate;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.CallLimiter;
import dev.barge.store.hadoop.DelegationTokens;
import dev.barge.store.hadoop.HadoopLogin;
import dev.barge.store.hadoop.metadata.BlockHosts;
import dev.barge.store.hadoop.metadata.CompositeCrcs;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.metadata.Inode;
import dev.barge.store.hadoop.metadata.Layouts;
import dev.barge.store.hadoop.router.DirectoryPages;
import dev.barge.store.hadoop.router.Router;
import dev.barge.store.hadoop.write.FileOperations;
import dev.barge.store.hadoop.write.WorkFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.permission.FsCreateModes;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem.HdfsDataOutputStreamBuilder;
import org.apache.hadoop.hdfs.ViewDistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.jspecify.annotations.Nullable;

/** An instance of Hadoop's {@link FileSystem}, which this owns. */
final class HadoopFsAdapter implements FsAdapter {

  private static final int BUFFER_BYTES = 128 * 1024;

  private final FileSystem files;
  private final Configuration configuration;
  private final HadoopLogin login;
  private final RequestGate gate;
  private final FsPermission umask;
  private final Leases leases;
  private final DelegationTokens delegationTokens;
  private final BlockHosts hosts;

  /** Null unless this is one HDFS namespace. */
  private final @Nullable Router router;

  private final CallLimiter calls = new CallLimiter();
  private volatile boolean lacksCrcs;

  HadoopFsAdapter(
      FileSystem files, Configuration configuration, HadoopLogin login, RequestGate gate) {
    this.login = login;
    this.files = files;
    this.configuration = configuration;
    this.gate = gate;
    this.umask = FsPermission.getUMask(configuration);
    this.router =
        files instanceof DistributedFileSystem hdfs && !(files instanceof ViewDistributedFileSystem)
            ? new Router(hdfs.getClient(), hdfs.getUri(), configuration, gate)
            : null;
    this.leases = new Leases(files);
    this.delegationTokens = new DelegationTokens(login, configuration, files::addDelegationTokens);
    this.hosts =
        new BlockHosts(
            file -> call(() -> files.getFileBlockLocations(path(file.path()), 0, file.size())));
  }

  @Override
  public Optional<Delegation> delegate(String store) throws IOException {
    return Optional.of(call(() -> delegationTokens.delegate(store)));
  }

  /** Other file systems make up an answer. */
  @Override
  public List<String> hosts(Entry file, ByteRange range) throws IOException {
    return isHdfs(file.path()) ? hosts.of(file, range) : List.of();
  }

  /** Makes a call in its turn, and as the user, since some connectors ask for that each time. */
  <T> T call(Call<T> call) throws IOException {
    gate.pass(1);

    return calls.run(() -> LibraryJars.using(configuration, () -> login.run(call::run)));
  }

  void run(Call.Action action) throws IOException {
    call(Call.of(action));
  }

  /** Unlike the others, this constructor parses nothing out of the text. */
  Path path(String path) {
    return files.makeQualified(new Path(null, null, "/" + path));
  }

  @Override
  public @Nullable Entry status(String path) throws IOException {
    try {
      return FileStatuses.entry(path, call(() -> files.getFileStatus(path(path))));
    } catch (FileNotFoundException | ParentNotDirectoryException e) {
      if (router != null && router.isPresent()) {
        run(() -> router.requireAllSubclusters(absolute(path)));
      }
      return null;
    }
  }

  /** One listing replaces a status and isFileClosed, but carries all the file's blocks. */
  @Override
  public @Nullable Entry restat(Entry file) throws IOException {
    if (isHdfs(file.path()) && file.size() <= WorkFiles.MIN_PART_BYTES) {
      Path path = path(file.path());
      Optional<FileStatus> found =
          call(
              () -> {
                RemoteIterator<? extends FileStatus> listing = iterate(path);
                return listing.hasNext() ? Optional.of(listing.next()) : Optional.empty();
              });
      if (found.isPresent() && found.get().getPath().equals(path)) {
        return FileStatuses.entry(file.path(), found.get());
      }
    }
    return fullStatus(file.path());
  }

  @Override
  public Set<Attribute> preservable() {
    return files instanceof DistributedFileSystem ? Attribute.ALL : COMMON_ATTRIBUTES;
  }

  @Override
  public Inode inode(String path) {
    return new HadoopInode(this, files, path(path));
  }

  @Override
  public boolean isOpen(String path) throws IOException {
    return leases.exist() && call(() -> leases.isOpen(path(path)));
  }

  @Override
  public void recoverLease(String path) throws IOException {
    run(() -> leases.recover(path(path)));
  }

  @Override
  public Pages list(String directory) {
    if (router == null) {
      return new HadoopPages(this, directory);
    }
    DirectoryPages pages = router.list(absolute(directory));
    return () -> {
      if (!pages.hasNext()) {
        return null;
      }
      List<Entry> page = new ArrayList<>();
      for (DirectoryPages.Child child : call(pages::next)) {
        if (child.name().isEmpty()) {
          throw new ParentNotDirectoryException("It is not a directory");
        }
        page.add(FileStatuses.entry(directory + child.name(), (FileStatus) child.status()));
      }
      return page;
    };
  }

  private String absolute(String path) {
    return path(path).toUri().getPath();
  }

  /** Only a listing with locations tells which of HDFS's files are open. */
  RemoteIterator<? extends FileStatus> iterate(Path directory) throws IOException {
    return files instanceof DistributedFileSystem
        ? files.listLocatedStatus(directory)
        : files.listStatusIterator(directory);
  }

  @Override
  public InputStream open(Entry file, ByteRange range) throws IOException {
    if (range.length() == 0) {
      return InputStream.nullInputStream();
    }
    return call(() -> FileOperations.seek(files.open(path(file.path()), BUFFER_BYTES), range));
  }

  @Override
  public boolean isHdfs(String path) {
    return files instanceof DistributedFileSystem;
  }

  @Override
  public boolean isBehindRouter(String path) {
    return router != null && router.isPresent();
  }

  @Override
  public boolean inOtherSubcluster(String work, String path) throws IOException {
    return router != null
        && router.isPresent()
        && !call(() -> router.canReplace(absolute(work), absolute(path)));
  }

  @Override
  public @Nullable Checksum crc(String path) throws IOException {
    if (lacksCrcs) {
      return null;
    }
    FileChecksum checksum;
    try {
      // In an encryption zone the stored CRCs cover ciphertext.
      checksum =
          call(() ->
                  isHdfs(path) && files.getFileStatus(path(path)).isEncrypted()
                      ? Optional.<FileChecksum>empty()
                      : Optional.ofNullable(files.getFileChecksum(path(path))))
              .orElse(null);
    } catch (IOException | RuntimeException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      // Old clusters, mixed CRC types and open files. A read will meet any real fault.
      return null;
    }
    Checksum crc = checksum == null ? null : CompositeCrcs.from(checksum);
    if (crc == null) {
      lacksCrcs = !isHdfs(path);
    }
    return crc;
  }

  /** What the user's settings say, and otherwise what an HDFS cluster's do. */
  @Override
  public long blockBytes(String directory) throws IOException {
    return login.run(
        () ->
            isHdfs(directory) && configuration.get("dfs.blocksize") == null
                ? files.getServerDefaults(path(directory)).getBlockSize()
                : files.getDefaultBlockSize(path(directory)));
  }

  private short replication(Path path, Layout layout) throws IOException {
    Long preserved = layout.replication();
    if (preserved != null) {
      return preserved.shortValue();
    }
    return files instanceof DistributedFileSystem && configuration.get("dfs.replication") == null
        ? files.getServerDefaults(path).getReplication()
        : files.getDefaultReplication(path);
  }

  @Override
  public Verification create(String path, Layout layout, Payload content) throws IOException {
    Path work = path(path);
    FSDataOutputStream out =
        call(
            () ->
                files instanceof DistributedFileSystem hdfs
                    ? createIn(hdfs, work, layout)
                    : files.create(
                        work,
                        permission(layout.mode()),
                        /* overwrite= */ false,
                        BUFFER_BYTES,
                        replication(work, layout),
                        layout.blockBytes(),
                        /* progress= */ null));
    if (!(out instanceof HdfsDataOutputStream)) {
      fill(out, layout.durable(), content::writeTo);
      return Verification.NONE;
    }
    fill(
        out,
        layout.durable(),
        stream -> {
          // One call for each block, and one to close the file.
          gate.pass(new ByteRange(0, content.length()).pieceCount(layout.blockBytes()) + 1);
          content.writeTo(stream);
        });
    return Verification.DATANODE_CRC;
  }

  private FSDataOutputStream createIn(DistributedFileSystem hdfs, Path work, Layout layout)
      throws IOException {
    HdfsDataOutputStreamBuilder builder =
        hdfs.createFile(work)
            .overwrite(false)
            .permission(permission(layout.mode()))
            .bufferSize(BUFFER_BYTES)
            .replication(replication(work, layout))
            .blockSize(layout.blockBytes());
    String policy = Layouts.policyName(layout.preserved());
    if (policy != null) {
      builder.ecPolicyName(policy);
    } else if (Layouts.mustReplicate(layout.preserved())) {
      builder.replicate();
    }
    if (layout.durable()) {
      builder.syncBlock();
    }
    try {
      return builder.build();
    } catch (FileNotFoundException e) {
      if (router == null
          || !router.isPresent()
          || !router.mkdirInAllSubclusters(work.getParent().toUri().getPath())) {
        throw e;
      }
      return builder.build();
    }
  }

  private FsPermission permission(int mode) {
    return FsCreateModes.applyUMask(new FsPermission((short) mode), umask);
  }

  @Override
  public void append(String path, boolean durable, long length, Content content)
      throws IOException {
    fill(call(() -> files.append(path(path), BUFFER_BYTES)), durable, content);
  }

  /** A stream that cannot sync belongs to an object store, where closing is enough. */
  private static void fill(FSDataOutputStream out, boolean durable, Content content)
      throws IOException {
    try (out) {
      content.writeTo(out);
      if (durable && out.hasCapability(StreamCapabilities.HSYNC)) {
        out.hsync();
      }
    }
  }

  @Override
  public void concat(String first, List<String> rest) throws IOException {
    run(() -> files.concat(path(first), rest.stream().map(this::path).toArray(Path[]::new)));
  }

  @Override
  public void truncate(String path, long length) throws IOException {
    run(() -> files.truncate(path(path), length));
  }

  @Override
  public boolean rename(String from, String to) throws IOException {
    return call(() -> files.rename(path(from), path(to)));
  }

  /** Other classes inherit or call a version of this rename that deletes the old file first. */
  @Override
  public boolean hasAtomicRename(String path) {
    return files instanceof DistributedFileSystem;
  }

  @Override
  public void renameAtomically(String from, String to, Options.Rename option) throws IOException {
    run(
        router != null
            ? () -> router.rename(absolute(from), absolute(to), option)
            : () -> ((DistributedFileSystem) files).rename(path(from), path(to), option));
  }

  @Override
  public boolean delete(String path) throws IOException {
    return call(() -> files.delete(path(path), /* recursive= */ false));
  }

  @Override
  public boolean trash(String path) throws IOException {
    Path file = path(path);
    Optional<Path> root =
        call(
            () ->
                configuration.getFloat("fs.trash.interval", 0) > 0 || serverHasTrash(file)
                    ? Optional.of(files.getTrashRoot(file))
                    : Optional.<Path>empty());
    return root.isPresent() && HadoopTrash.take(this, path, root.get().toUri().getPath());
  }

  private boolean serverHasTrash(Path path) throws IOException {
    try {
      return files.getServerDefaults(path).getTrashInterval() > 0;
    } catch (UnsupportedOperationException e) {
      return false;
    }
  }

  @Override
  public boolean makeDirectories(String path, int mode) throws IOException {
    return call(() -> files.mkdirs(path(path), permission(mode)));
  }

  @Override
  public void addPermissions(String path, int mode, int bits) throws IOException {
    run(
        () ->
            files.setPermission(
                path(path), new FsPermission((short) (mode | (bits & ~umask.toShort())))));
  }

  @Override
  public void close() throws IOException {
    delegationTokens.close();
    try (login) {
      files.close();
    }
  }
}
