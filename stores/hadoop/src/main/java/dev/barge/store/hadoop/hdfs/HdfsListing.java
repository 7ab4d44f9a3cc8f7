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

  HdfsListing(HdfsClient client, String directory) {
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
    for (DirectoryPages.Child child : client.call(directory, pages::next)) {
      if (child.name().isEmpty()) {
        throw StoreException.notADirectory(client.uri(directory));
      }
      page.add(FileStatuses.ofNameNode(directory + child.name(), child.status()));
    }
    return page;
  }

  /** The file at a path, if any. One call tells both its status and whether it is open. */
  static @Nullable Entry ofFile(HdfsClient client, String path) throws StoreException {
    String file = HdfsClient.absolute(path);
    HdfsFileStatus status =
        OrNull.ifMissing(
            () -> client.call(path, () -> DirectoryPages.ofFile(client, file)).orElse(null));
    return status == null ? null : FileStatuses.ofNameNode(path, status);
  }
}
