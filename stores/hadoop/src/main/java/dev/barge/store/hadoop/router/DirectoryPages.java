package dev.barge.store.hadoop.router;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.Names;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/**
 * A directory's entries, each once and all of them, with the locations that tell which are open.
 *
 * <p>NameNodes page by signed bytes, where letters beyond ASCII come first. Before Hadoop 3.4 a
 * router merged their pages as strings, where those come last. So it drops each name that as a
 * string follows the end of its page, and only its count of remaining entries shows that.
 */
public final class DirectoryPages {
  /** Counts differ by chance while the directory is being changed. */
  private static final int MAX_RECOUNTS = 5;

  private final DFSClient client;
  private final Router router;
  private final RequestGate gate;
  private final String path;

  /** Names that a router has given before their turn, and may give again. */
  private final Set<String> early = new HashSet<>();

  private @Nullable Page previous;

  /** The name is empty if what was listed is itself a file. */
  public record Child(String name, HdfsFileStatus status) {
    private Child(HdfsFileStatus status) {
      this(status.getLocalName(), status);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared. A name need not be valid UTF-8.
  private record Page(byte[] after, DirectoryListing listing) {}

  DirectoryPages(DFSClient client, Router router, RequestGate gate, String path) {
    this.client = client;
    this.router = router;
    this.gate = gate;
    this.path = path;
  }

  public boolean hasNext() {
    return previous == null || previous.listing().hasMore();
  }

  /** After a failure, the same page is asked for again. */
  public List<Child> next() throws IOException {
    Page last = previous;
    byte[] after = last == null ? HdfsFileStatus.EMPTY_NAME : last.listing().getLastName();
    DirectoryListing listing = list(after, /* locations= */ true);
    List<Child> page = Stream.of(listing.getPartialListing()).map(Child::new).toList();
    if (page.isEmpty() && listing.hasMore()) {
      throw new IOException("The server's listing does not advance");
    }
    if (!isOfFile(listing) && router.isPresent()) {
      int counted = page.size() + listing.getRemainingEntries();
      if (last != null
          && (counted != last.listing().getRemainingEntries() || !early.isEmpty())
          && hasDroppedNames(last)) {
        page = allAfter(last);
        listing = new DirectoryListing(new HdfsFileStatus[0], 0);
      }
      gate.pass(1);
      router.requireAllSubclusters(Names.asDirectory(path) + UUID.randomUUID());
      page = page.stream().filter(child -> !early.contains(child.name())).toList();
      byte[] end = listing.getLastName();
      for (HdfsFileStatus status : listing.getPartialListing()) {
        if (isMountPoint(status) || Arrays.compare(status.getLocalNameInBytes(), end) > 0) {
          early.add(status.getLocalName());
        }
      }
    }
    previous = new Page(after, listing);
    return page;
  }

  /**
   * The counts of two pages also differ for directories that several subclusters have. So this
   * looks into each gap between the page's names where a dropped one would be.
   */
  private boolean hasDroppedNames(Page page) throws IOException {
    byte[] end = page.listing().getLastName();
    NavigableSet<byte[]> names = new TreeSet<>(Arrays::compare);
    for (HdfsFileStatus status : page.listing().getPartialListing()) {
      names.add(status.getLocalNameInBytes());
    }
    names.add(page.after());
    names = names.subSet(page.after(), true, end, true);
    NavigableSet<byte[]> gapStarts = new TreeSet<>(Arrays::compare);
    gapStarts.add(page.after());
    String text = new String(end, UTF_8);
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      byte[] greatestString = (text.substring(0, i) + Character.MAX_VALUE).getBytes(UTF_8);
      byte[] start = names.floor(greatestString);
      if (start != null) {
        gapStarts.add(start);
      }
    }
    for (byte[] start : gapStarts) {
      byte[] next = names.higher(start);
      if (next != null && holdsNames(start, justBefore(next))) {
        return true;
      }
    }
    return false;
  }

  private static byte[] justBefore(byte[] name) {
    int last = name.length - 1;
    if (name[last] == Byte.MIN_VALUE) {
      return Arrays.copyOf(name, last);
    }
    // The greatest byte is DEL, of which no name has so many in a row.
    byte[] before = Arrays.copyOf(name, name.length + Long.BYTES);
    before[last]--;
    Arrays.fill(before, name.length, before.length, Byte.MAX_VALUE);
    return before;
  }

  /** If nothing lies between two names, the NameNodes give the same pages after both. */
  private boolean holdsNames(byte[] start, byte[] end) throws IOException {
    long before = countAfter(start);
    for (int i = 0; i < MAX_RECOUNTS; i++) {
      long beyond = countAfter(end);
      long again = countAfter(start);
      if (again == before) {
        return beyond != before;
      }
      before = again;
    }
    throw new IOException("it changes too fast to show that the router's listing is whole");
  }

  private long countAfter(byte[] name) throws IOException {
    gate.pass(1);
    DirectoryListing listing = list(name, /* locations= */ false);
    return listing.getRemainingEntries()
        + Stream.of(listing.getPartialListing()).filter(status -> !isMountPoint(status)).count();
  }

  /** A last page is always whole, and one without locations holds more. */
  private List<Child> allAfter(Page page) throws IOException {
    gate.pass(1);
    DirectoryListing rest = list(page.after(), /* locations= */ false);
    if (rest.hasMore()) {
      throw namesLeftOut(router.uri(path));
    }
    Set<String> given = new HashSet<>();
    for (HdfsFileStatus status : page.listing().getPartialListing()) {
      given.add(status.getLocalName());
    }
    List<Child> others = new ArrayList<>();
    for (HdfsFileStatus status : rest.getPartialListing()) {
      String name = status.getLocalName();
      if (given.add(name)) {
        gate.pass(1);
        others.add(new Child(name, ofFile(client, Names.asDirectory(path) + name).orElse(status)));
      }
    }
    return others;
  }

  /** The file at a path, with its locations but not its name. */
  public static Optional<HdfsFileStatus> ofFile(DFSClient client, String path) throws IOException {
    return Optional.ofNullable(client.listPaths(path, HdfsFileStatus.EMPTY_NAME, true))
        .filter(DirectoryPages::isOfFile)
        .map(own -> own.getPartialListing()[0]);
  }

  private static boolean isOfFile(DirectoryListing listing) {
    HdfsFileStatus[] found = listing.getPartialListing();
    return found.length == 1 && found[0].isEmptyLocalName();
  }

  /** For a listing that is known to lack names. */
  public static StoreException namesLeftOut(String uri) {
    return StoreException.failed(
        uri,
        "the server leaves names out of its listing, as routers before Hadoop 3.4 do with those"
            + " that are not ASCII. Name the subcluster's own NameNode in the URI.");
  }

  private static boolean isMountPoint(HdfsFileStatus status) {
    return status.getFileId() == 0;
  }

  private DirectoryListing list(byte[] after, boolean locations) throws IOException {
    DirectoryListing listing = client.listPaths(path, after, locations);
    if (listing == null) {
      throw new FileNotFoundException(path);
    }
    return listing;
  }
}
