package dev.barge.store.hadoop.hdfs;

import dev.barge.store.BoundedCache;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.Lazy;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.router.DirectoryPages;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation.AuthenticationMethod;
import org.jspecify.annotations.Nullable;

/**
 * Spares the NameNode the two calls that a small file would take: its block is where the listing
 * found it, and one more listing confirms it with its neighbours.
 */
final class SmallFileReads {
  /** Somewhat more than a plan runs ahead of its copies. */
  private static final int MAX_ENTRIES = 50_000;

  /** Blocks move, and a read that finds none waits seconds before it asks again. */
  private static final long MAX_AGE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final HdfsClient client;
  private final ReadOrder order = new ReadOrder();
  private final Map<String, ListedDirectory> oldestFirst = new LinkedHashMap<>();
  private final BoundedCache<String, Unlisted> unlisted = new BoundedCache<>(1000);

  /**
   * A listing does not check that a file may be read, so the NameNode must have opened one with the
   * same rights. Where it gives out tokens, it opens every file.
   */
  private final BoundedCache<String, Lazy<Boolean>> readableByRights = new BoundedCache<>();

  private int entries;

  /** A directory that another process has listed, as in a worker. */
  private record Unlisted(AtomicInteger reads, Lazy<Boolean> listed) {}

  /** A file's blocks, and whether its listing showed it {@link FileStatuses#isDated dated}. */
  record Begun(LocatedBlocks blocks, boolean isDated) {}

  SmallFileReads(HdfsClient client) {
    this.client = client;
  }

  /** A router's listing may lack names, and its file ids repeat. */
  private boolean isOn() {
    return client.sharesCalls && !client.router.isPresent();
  }

  /** Takes a page of a listing. */
  void listed(String directory, List<DirectoryPages.Child> page, boolean isFirst) {
    if (!isOn()) {
      return;
    }
    ListedDirectory files = makeRoom(directory, page.size(), isFirst);
    if (files != null) {
      page.forEach(child -> files.add(child.name(), ListedBlock.of(child.status())));
    }
  }

  /** Null if the directory alone has filled it. */
  private synchronized @Nullable ListedDirectory makeRoom(
      String directory, int count, boolean anew) {
    ListedDirectory earlier = anew ? oldestFirst.remove(directory) : null;
    entries -= earlier == null ? 0 : earlier.countedEntries;
    ListedDirectory files = anew ? new ListedDirectory(order) : oldestFirst.get(directory);
    if (files == null || files.countedEntries >= MAX_ENTRIES / 2) {
      return null;
    }
    oldestFirst.put(directory, files);
    files.countedEntries += count + 1;
    entries += count + 1;
    for (Iterator<ListedDirectory> oldest = oldestFirst.values().iterator();
        entries > MAX_ENTRIES;
        oldest.remove()) {
      entries -= oldest.next().countedEntries;
    }
    return files;
  }

  private synchronized @Nullable ListedDirectory recentListingOf(Entry file) {
    ListedDirectory files = oldestFirst.get(Names.parent(file.path()));
    return files != null && System.nanoTime() - files.listedNanos < MAX_AGE_NANOS ? files : null;
  }

  /**
   * The blocks of a whole file, or null if no listing has told of it. Follow it with {@link #end}.
   */
  @Nullable Begun begin(Entry file) throws StoreException {
    if (!ListedBlock.isSmall(file.size()) || file.isOpen()) {
      return null;
    }
    ListedDirectory files = recentListingOf(file);
    files = files != null ? files : listForSeveral(file);
    ListedBlock block = files == null ? null : files.beginRead(Names.last(file.path()));
    if (files == null || block == null) {
      return null;
    }
    order.began(files);
    boolean usable = block.version().equals(file.version()) && isReadableAsListed(file, block);
    return new Begun(
        usable ? block.located() : client.locate(file, ByteRange.whole(file)), block.isDated());
  }

  private boolean isReadableAsListed(Entry file, ListedBlock block) throws StoreException {
    Lazy<Boolean> readable = readableByRights.get(block.rights(), Lazy::new);
    // Only a block would show a token.
    if (file.size() == 0) {
      return Boolean.TRUE.equals(readable.peek());
    }
    return readable.get(
        () -> {
          List<LocatedBlock> opened = client.locate(file, ByteRange.whole(file)).getLocatedBlocks();
          return !opened.isEmpty() && opened.get(0).getBlockToken().getIdentifier().length == 0;
        });
  }

  /** About how many calls of its own it will take to open and to confirm a file. */
  int callsToRead(Entry file) {
    ListedDirectory files = recentListingOf(file);
    if (files == null || !files.isUnread(Names.last(file.path()))) {
      return 2;
    }
    return (SecurityUtil.getAuthenticationMethod(client.settings) == AuthenticationMethod.SIMPLE
            ? 0
            : 1)
        + (files.isLarge() ? 1 : 0);
  }

  private @Nullable ListedDirectory listForSeveral(Entry file) throws StoreException {
    String directory = Names.parent(file.path());
    Unlisted state = unlisted.get(directory, () -> new Unlisted(new AtomicInteger(), new Lazy<>()));
    if (state.reads().incrementAndGet() < 3 || !isOn()) {
      return null;
    }
    state
        .listed()
        .get(() -> OrNull.ifRefused(new HdfsListing(client, directory, this)::nextPage) != null);
    return recentListingOf(file);
  }

  /** A small file as it is now, with the locations that tell if it is open. Null if it is gone. */
  @Nullable HdfsFileStatus end(Entry file) throws StoreException {
    ListedDirectory files = recentListingOf(file);
    HdfsFileStatus shared =
        files == null
            ? null
            : files.endRead(Names.last(file.path()), () -> list(Names.parent(file.path())));
    return shared != null ? shared : HdfsListing.statusOfFile(client, file.path());
  }

  private Map<String, HdfsFileStatus> list(String directory) throws StoreException {
    DirectoryPages pages = client.router.list(HdfsClient.absolute(directory));
    List<DirectoryPages.Child> page = OrNull.ifRefused(() -> client.call(directory, pages::next));
    Map<String, HdfsFileStatus> byName = new HashMap<>();
    if (page != null) {
      page.forEach(child -> byName.put(child.name(), child.status()));
    }
    return byName;
  }
}
