package dev.barge.store.hadoop;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.StoreException;
import java.io.FileNotFoundException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.jspecify.annotations.Nullable;

/** A directory's entries, with the block locations that tell which files are open. */
final class HdfsListing implements Listing {
  private final HdfsClient client;
  private final String directory;
  private byte @Nullable [] after = HdfsFileStatus.EMPTY_NAME;

  HdfsListing(HdfsClient client, String directory) {
    this.client = client;
    this.directory = directory;
  }

  @Override
  public @Nullable List<Entry> nextPage() throws StoreException {
    if (after == null) {
      return null;
    }
    DirectoryListing listing = listAfter(after);
    List<Entry> page = new ArrayList<>();
    for (HdfsFileStatus status : listing.getPartialListing()) {
      if (status.isEmptyLocalName()) {
        throw StoreException.notADirectory(client.uri(directory));
      }
      page.add(entry(directory + status.getLocalName(), status));
    }
    after = listing.hasMore() ? listing.getLastName() : null;
    return page;
  }

  /** The file at a path, if any. One call tells both its status and whether it is open. */
  static @Nullable Entry ofFile(HdfsClient client, String path) throws StoreException {
    try {
      HdfsFileStatus[] found =
          new HdfsListing(client, path).listAfter(HdfsFileStatus.EMPTY_NAME).getPartialListing();
      return found.length == 1 && found[0].isEmptyLocalName() ? entry(path, found[0]) : null;
    } catch (StoreException e) {
      if (e.kind() == StoreException.Kind.NOT_FOUND) {
        return null;
      }
      throw e;
    }
  }

  private static Entry entry(String path, HdfsFileStatus status) {
    LocatedBlocks blocks =
        status instanceof HdfsLocatedFileStatus located ? located.getLocatedBlocks() : null;
    return HdfsEntries.entry(path, status, blocks != null && blocks.isUnderConstruction());
  }

  private DirectoryListing listAfter(byte[] name) throws StoreException {
    return client.call(
        directory,
        () -> {
          DirectoryListing listing =
              client.listPaths(HdfsClient.absolute(directory), name, /* needLocation= */ true);
          if (listing == null) {
            throw new FileNotFoundException(directory);
          }
          return listing;
        });
  }
}
