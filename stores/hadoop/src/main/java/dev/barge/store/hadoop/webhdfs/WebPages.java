package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Json;
import dev.barge.http.PaginationGuard;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.fs.FsAdapter;
import dev.barge.store.hadoop.router.DirectoryPages;
import dev.barge.store.hadoop.webhdfs.WebClient.Request;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.jspecify.annotations.Nullable;

/** A directory's entries: in pages, or all at once from servers older than Hadoop 2.8. */
final class WebPages implements FsAdapter.Pages {
  /** A listing that fits in one of a NameNode's pages loses nothing. */
  private static final int USUAL_PAGE_ENTRIES = 1000;

  private final WebClient client;
  private final String directory;
  private final PaginationGuard guard = new PaginationGuard();
  private @Nullable String after = "";
  private Count atFirst = Count.UNKNOWN;
  private long listed;
  private long directories;

  /** A directory's number of entries. Its time shows a change that leaves the number as it was. */
  private record Count(long children, @Nullable String modified) {
    static final Count UNKNOWN = new Count(0, null);
  }

  WebPages(WebClient client, String directory) {
    this.client = client;
    this.directory = directory;
  }

  @Override
  public @Nullable List<Entry> next() throws IOException {
    String start = after;
    if (start == null) {
      return null;
    }
    String path = Names.withoutSlash(directory);
    Json listing;
    try {
      listing =
          client
              .json(Request.of("GET", "LISTSTATUS_BATCH", path, "startafter", start))
              .object("DirectoryListing");
    } catch (WebErrors.BadRequest e) {
      if (!start.isEmpty()) {
        throw e;
      }
      Count before = count(path);
      List<Entry> all = entries(whole(path));
      requireAll(path, before, all.size(), all.stream().filter(Entry::isDirectory).count());
      after = null;
      return all;
    }
    long remaining = Long.parseLong(listing.required("remainingEntries"));
    boolean more = remaining != 0;
    List<Entry> page = entries(listing.object("partialListing"));
    String last =
        page.isEmpty() ? start : Names.withoutSlash(Names.last(page.get(page.size() - 1).path()));
    if (more && last.equals(start)) {
      throw new IOException("The server's listing does not advance");
    }
    // HttpFS, which may have a router behind it, says 1 for any number.
    if (start.isEmpty() && remaining == 1) {
      atFirst = count(path);
    }
    long listedNow = listed + page.size();
    long directoriesNow = directories + page.stream().filter(Entry::isDirectory).count();
    if (more) {
      guard.add(directory, page, last);
    } else {
      requireAll(path, atFirst, listedNow, directoriesNow);
    }
    listed = listedNow;
    directories = directoriesNow;
    after = more ? last : null;
    return page;
  }

  private Count count(String path) throws IOException {
    Json status = client.status(path);
    return new Count(
        Long.parseLong(Objects.toString(status.text("childrenNum"), "0")),
        status.text("modificationTime"));
  }

  /** Only the directory's own count shows what {@link DirectoryPages an old router} has dropped. */
  private void requireAll(String path, Count before, long entries, long subdirectories)
      throws IOException {
    if (entries >= before.children()) {
      return;
    }
    Count now = count(path);
    long missing = Math.min(before.children(), now.children()) - entries;
    if (missing <= 0) {
      return;
    }
    if (!now.equals(before)) {
      if (isOfHadoop34(path)) {
        return;
      }
      throw new IOException("it changes too fast to show that the server's listing is whole");
    }
    // A router counts a subdirectory once for each subcluster that has it.
    boolean explained =
        subdirectories > 0
            && missing % subdirectories == 0
            && (now.children() <= USUAL_PAGE_ENTRIES || missing / subdirectories < subdirectories);
    if (!explained && !(subdirectories > 0 && isOfHadoop34(path))) {
      throw DirectoryPages.namesLeftOut(client.uri(Request.of("GET", "LISTSTATUS", path)));
    }
  }

  /** This operation came with the release whose routers drop no names. */
  private boolean isOfHadoop34(String path) throws IOException {
    try {
      client.run(Request.of("GET", "GETFILELINKSTATUS", path), null);
      return true;
    } catch (WebErrors.BadRequest e) {
      return false;
    }
  }

  /** It can be longer than any other reply may be. */
  private Json whole(String path) throws IOException {
    long most = Math.min(Integer.MAX_VALUE - 8, Runtime.getRuntime().maxMemory() / 16);
    Request request = Request.of("GET", "LISTSTATUS", path);
    try (InputStream in = new WebStream(client.send(request, null), most, null, this::tooLarge)) {
      return Json.parse(in.readAllBytes());
    }
  }

  private StoreException tooLarge() {
    return StoreException.failed(
        directory,
        "this server lists it in one reply, which is too large. Raise -Xmx in BARGE_OPTS.");
  }

  private List<Entry> entries(Json listing) throws IOException {
    // Some other server's JSON must not pass for an empty directory.
    if (!listing.object("FileStatuses").has("FileStatus")) {
      throw new IOException("The reply is not a listing");
    }
    List<Entry> entries = new ArrayList<>();
    for (Json status : listing.object("FileStatuses").objects("FileStatus")) {
      String name = status.required("pathSuffix");
      if (name.isEmpty()) {
        throw new ParentNotDirectoryException("It is not a directory");
      }
      if (name.contains("/") || name.equals(".") || name.equals("..")) {
        throw StoreException.failed(directory, "the server lists \"" + name + "\" in it.");
      }
      entries.add(WebReader.entry(directory + name, status));
    }
    return entries;
  }
}
