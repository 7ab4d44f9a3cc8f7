package dev.barge.store.hadoop.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.Snapshots;
import dev.barge.store.Snapshots.Change;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.SnapshotDiffReport.DiffReportEntry;
import org.apache.hadoop.hdfs.protocol.SnapshotDiffReport.DiffType;
import org.apache.hadoop.hdfs.protocol.SnapshotDiffReportListing;
import org.apache.hadoop.hdfs.protocol.SnapshotDiffReportListing.DiffReportListingEntry;
import org.apache.hadoop.ipc.RpcNoSuchMethodException;
import org.jspecify.annotations.Nullable;

/**
 * The NameNode's report on two snapshots, a page at a time. It is always asked about the whole
 * snapshottable directory, since a report on less misses a swap of that lesser directory.
 */
final class SnapshotDiff implements Snapshots.Changes {
  /** Each may take a call, and a page must not take long. */
  private static final int ENTRIES_A_PAGE = 50;

  private final HdfsSnapshots snapshots;
  private final HdfsClient client;
  private final String root;
  private final String from;
  private final String to;

  /** The directory's path below the root, with its slash. */
  private final String below;

  private byte[] lastPath = new byte[0];
  private int lastIndex = -1;
  private boolean ended;

  /** The report of a server that gives it in one piece. */
  private @Nullable List<DiffReportEntry> whole;

  private int position;

  SnapshotDiff(HdfsSnapshots snapshots, String from, String to) {
    this.snapshots = snapshots;
    this.client = snapshots.client();
    this.root = snapshots.root();
    this.from = from;
    this.to = to;
    this.below = snapshots.directory().substring(root.length());
    this.ended = from.equals(to);
  }

  @Override
  public @Nullable List<Change> nextPage() throws StoreException {
    if (ended) {
      return null;
    }
    if (whole == null) {

      Optional<SnapshotDiffReportListing> page =
          snapshots.isOldServer() ? Optional.empty() : fetchPage();
      if (page.isPresent()) {
        return read(page.get());
      }
      whole =
          client.callWithoutTimeout(
              root,
              patient ->
                  patient.getSnapshotDiffReport(HdfsClient.absolute(root), from, to).getDiffList());
    }
    int end = Math.min(whole.size(), position + ENTRIES_A_PAGE);
    List<Change> changes = read(whole.subList(position, end));
    position = end;
    ended = end == whole.size();
    return changes;
  }

  private Optional<SnapshotDiffReportListing> fetchPage() throws StoreException {
    return client.call(
        root,
        () -> {
          try {
            return Optional.of(
                client.getSnapshotDiffReportListing(
                    HdfsClient.absolute(root), from, to, lastPath, lastIndex));
          } catch (RpcNoSuchMethodException | UnsupportedOperationException e) {
            return Optional.empty();
          }
        });
  }

  private List<Change> read(SnapshotDiffReportListing page) {
    List<Change> changes = new ArrayList<>();
    for (DiffReportListingEntry modified : page.getModifyList()) {
      // In this list, the flag marks a directory.
      add(join(modified.getSourcePath()), !modified.isReference(), changes);
    }
    for (DiffReportListingEntry created : page.getCreateList()) {
      add(join(created.getSourcePath()), true, changes);
    }
    for (DiffReportListingEntry deleted : page.getDeleteList()) {
      add(join(deleted.getSourcePath()), true, changes);
      if (deleted.isReference() && deleted.getTargetPath() != null) {
        add(join(deleted.getTargetPath()), true, changes);
      }
    }
    lastPath = page.getLastPath();
    lastIndex = page.getLastIndex();
    ended = lastPath.length == 0 && lastIndex == -1;
    return changes;
  }

  private List<Change> read(List<DiffReportEntry> entries) throws StoreException {
    List<Change> changes = new ArrayList<>();
    for (DiffReportEntry entry : entries) {
      String path = new String(entry.getSourcePath(), UTF_8);
      add(path, entry.getType() != DiffType.MODIFY || isFile(path), changes);
      if (entry.getType() == DiffType.RENAME) {
        add(new String(entry.getTargetPath(), UTF_8), true, changes);
      }
    }
    return changes;
  }

  /** This form of the report does not tell. What has gone from the name is reported apart. */
  private boolean isFile(String path) throws StoreException {
    if (path.isEmpty() || !path.startsWith(below)) {
      return false;
    }
    try {
      HdfsFileStatus status = client.status(snapshots.pathIn(to) + path.substring(below.length()));
      return status != null && !status.isDirectory();
    } catch (StoreException e) {
      e.throwUnlessAnswer();
      return true;
    }
  }

  private void add(String path, boolean withContents, List<Change> changes) {
    if (path.startsWith(below)) {
      changes.add(new Change(path.substring(below.length()), withContents));
    } else if (below.equals(path + "/") || (withContents && below.startsWith(path + "/"))) {
      changes.add(new Change("", withContents));
    }
  }

  /** The root's path may come as one component that is null. */
  private static String join(byte[][] components) {
    StringJoiner path = new StringJoiner("/");
    for (byte[] component : components) {
      if (component != null && component.length > 0) {
        path.add(new String(component, UTF_8));
      }
    }
    return path.toString();
  }
}
