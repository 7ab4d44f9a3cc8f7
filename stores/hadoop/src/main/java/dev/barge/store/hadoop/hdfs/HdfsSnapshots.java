package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Snapshots;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.protocol.SnapshottableDirectoryStatus;

/** The snapshots of the snapshottable directory at or above a directory. */
record HdfsSnapshots(HdfsClient client, Store live, String root, String directory)
    implements Snapshots {
  private static final String DOT_SNAPSHOT = ".snapshot/";

  static Snapshots covering(HdfsClient client, Store live, String directory) throws StoreException {
    if (("/" + directory).contains("/" + DOT_SNAPSHOT)) {
      throw StoreException.invalid(
          live.uri(directory),
          "is inside a snapshot. Give the usual path, and the snapshot's name with --to-snapshot.");
    }
    for (String above = directory; ; above = Names.parent(above)) {
      if (isSnapshottable(client, above)) {
        return new HdfsSnapshots(client, live, above, directory);
      }
      if (above.isEmpty()) {
        throw StoreException.invalid(
            live.uri(directory),
            "is not in a snapshottable directory. Have an administrator run: hdfs dfsadmin -allowSnapshot "
                + HdfsClient.absolute(directory));
      }
    }
  }

  static boolean isSnapshottable(HdfsClient client, String directory) throws StoreException {
    // Only a snapshottable directory has this name in it.
    return client.status(directory + DOT_SNAPSHOT) != null
        && (!RawStore.ordinaryPath("/" + directory).equals("/") || isRootInUse(client));
  }

  /** The top of the namespace passes for snapshottable even where it may have no snapshot. */
  private static boolean isRootInUse(HdfsClient client) throws StoreException {
    return !client
            .call("", client.router.list("/" + Names.withoutSlash(DOT_SNAPSHOT))::next)
            .isEmpty()
        || client.call(
            "",
            () -> {
              SnapshottableDirectoryStatus[] owned = client.getSnapshottableDirListing();
              return owned != null && Stream.of(owned).anyMatch(one -> one.getFullPath().isRoot());
            });
  }

  /** Where the root is in a snapshot. */
  static String snapshotRoot(String root, String name) {
    return root + DOT_SNAPSHOT + name + "/";
  }

  /** Where the directory is in a snapshot. */
  String pathIn(String name) {
    return name.equals(NOW)
        ? directory
        : snapshotRoot(root, name) + directory.substring(root.length());
  }

  /** Hadoop 2.7 has neither paged reports nor sizes of snapshots, and tells of no key server. */
  boolean isOldServer() throws StoreException {
    return client.serverDefaults(directory).getKeyProviderUri() == null;
  }

  /** A snapshot's time is that of its making. */
  @Override
  public Map<String, Long> list() throws StoreException {
    Map<String, Long> all = new HashMap<>();
    try (Listing listing = live.children(root + DOT_SNAPSHOT)) {
      for (List<Entry> page = listing.nextPage(); page != null; page = listing.nextPage()) {
        page.forEach(
            one -> all.put(Names.withoutSlash(Names.last(one.path())), one.modifiedMillis()));
      }
    }
    return all;
  }

  @Override
  public void create(String name) throws StoreException {
    try {
      client.call(root, () -> client.createSnapshot(HdfsClient.absolute(root), name));
    } catch (StoreException e) {
      // An earlier try may have made it, and only its reply been lost.
      if (!e.isAnswer() || !list().containsKey(name)) {
        throw e.kind() == StoreException.Kind.DENIED
            ? e.adding("Only its owner can take a snapshot; or name one with --to-snapshot.")
            : e;
      }
    }
  }

  @Override
  public void delete(String name) throws StoreException {
    try {
      client.run(root, () -> client.deleteSnapshot(HdfsClient.absolute(root), name));
    } catch (StoreException e) {
      if (!e.isAnswer() || list().containsKey(name)) {
        throw e;
      }
    }
  }

  @Override
  public Location view(Location live, String name) {
    return new Location(live.scheme(), live.authority(), live.path(), live.login(), root + name);
  }

  @Override
  public OptionalLong bytes(String name) throws StoreException {
    String path = HdfsClient.absolute(pathIn(name));
    return isOldServer()
        ? OptionalLong.empty()
        : OptionalLong.of(
            client.callWithoutTimeout(
                directory, patient -> patient.getNamenode().getContentSummary(path).getLength()));
  }

  @Override
  public Changes changes(String from, String to) {
    return new SnapshotDiff(this, from, to);
  }
}
