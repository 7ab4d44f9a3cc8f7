package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.router.DirectoryPages;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** A directory's entries, with the block locations that tell which files are open. */
final class HdfsListing implements Listing {
  private final HdfsClient client;
  private final String directory;
  private final DirectoryPages pages;
  private final SmallFileReads reads;
  private boolean begun;

  HdfsListing(HdfsClient client, String directory, SmallFileReads reads) {
    this.reads = reads;
    this.client = client;
    this.directory = directory;
    this.pages = client.router.list(HdfsClient.absolute(directory));
  }

  @Override
  public @Nullable List<Entry> nextPage() throws StoreException {
    if (!pages.hasNext()) {
      return null;
    }
    List<Entry> page = new ArrayList<>();
    List<DirectoryPages.Child> children = client.call(directory, pages::next);
    for (DirectoryPages.Child child : children) {
      if (child.name().isEmpty()) {
        throw StoreException.notADirectory(client.uri(directory));
      }
      page.add(FileStatuses.ofNameNode(directory + child.name(), child.status()));
    }
    reads.listed(directory, children, /* isFirst= */ !begun);
    begun = true;
    return page;
  }

  /** The file at a path, if any. One call tells both its status and whether it is open. */
  static @Nullable Entry ofFile(HdfsClient client, String path) throws StoreException {
    HdfsFileStatus status = statusOfFile(client, path);
    return status == null ? null : FileStatuses.ofNameNode(path, status);
  }

  static @Nullable HdfsFileStatus statusOfFile(HdfsClient client, String path)
      throws StoreException {
    String file = HdfsClient.absolute(path);
    return OrNull.ifMissing(
        () -> client.call(path, () -> DirectoryPages.ofFile(client, file)).orElse(null));
  }
}
