package dev.barge.store.hadoop.hdfs;

import dev.barge.store.BoundedCache;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.security.UserGroupInformation;

/** The user's trash, laid out as {@code hdfs dfs -rm} has it. */
final class HdfsTrash {
  private static final FsPermission PRIVATE = new FsPermission((short) 0700);

  private final HdfsClient client;
  private final BoundedCache<String, Optional<String>> snapshottable = new BoundedCache<>();

  HdfsTrash(HdfsClient client) {
    this.client = client;
  }

  /** Moves a file to the trash. False if there is none, or the file is already in it or gone. */
  boolean take(String path) throws StoreException {
    HdfsFileStatus status = isEnabled(path) ? client.status(path) : null;
    if (status == null) {
      return false;
    }
    String root = root(path, status);
    if (path.startsWith(root)) {
      return false;
    }
    try {
      try {
        move(path, root + "Current/" + path);
      } catch (StoreException e) {
        e.throwUnless(StoreException.Kind.CONFLICT);
        // Something that was deleted earlier has the name, or that of a directory on the way.
        move(path, root + "Current/" + System.currentTimeMillis() + "/" + path);
      }
    } catch (StoreException e) {
      throw new StoreException(
          e.kind(),
          e.subject(),
          "cannot be moved to the trash, /" + root + ": " + e.reason() + " Or give --skip-trash.",
          e);
    }
    return true;
  }

  private boolean isEnabled(String path) throws StoreException {
    return client.settings.getFloat("fs.trash.interval", 0) > 0
        || client.serverDefaults(path).getTrashInterval() > 0;
  }

  /** Nothing can be renamed out of a zone, nor always out of a snapshottable directory. */
  private String root(String path, HdfsFileStatus status) throws StoreException {
    String user = client.call(path, () -> UserGroupInformation.getCurrentUser().getShortUserName());
    String innermost =
        client.serverDefaults(path).getSnapshotTrashRootEnabled()
            ? snapshottableAround(Names.parent(path)).orElse(null)
            : null;
    if (((FileStatus) status).isEncrypted()) {
      String zone =
          client.call(path, () -> client.getEZForPath(HdfsClient.absolute(path)).getPath());
      if (innermost == null || zone.length() > innermost.length()) {
        innermost = Names.asDirectory(zone).substring(1);
      }
    }
    String homes = Names.asDirectory(client.settings.get("dfs.user.home.dir.prefix", "/user"));
    return innermost != null
        ? innermost + ".Trash/" + user + "/"
        : homes.substring(1) + user + "/.Trash/";
  }

  private Optional<String> snapshottableAround(String directory) throws StoreException {
    return snapshottable.get(
        directory,
        () -> {
          if (HdfsSnapshots.isSnapshottable(client, directory)) {
            return Optional.of(directory);
          }
          return directory.isEmpty()
              ? Optional.empty()
              : snapshottableAround(Names.parent(directory));
        });
  }

  private void move(String path, String to) throws StoreException {
    client.call(path, () -> client.mkdirs(HdfsClient.absolute(Names.parent(to)), PRIVATE, true));
    client.rename(path, path, to, Options.Rename.NONE);
  }
}
