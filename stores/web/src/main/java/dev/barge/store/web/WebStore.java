package dev.barge.store.web;

import dev.barge.http.Response;
import dev.barge.http.RouteProbes;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Diagnostics;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Probes;
import dev.barge.store.ReadOnlyStore;
import dev.barge.store.RereadCheck;
import dev.barge.store.SequentialReads;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Views;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One web server, as seen through one query string. It has files, and directories that cannot be
 * listed.
 */
final class WebStore extends ReadOnlyStore
    implements Views, KeyAccess, SequentialReads, Diagnostics {
  private static final Traits TRAITS =
      Traits.of(Traits.Parts.of(0), new Traits.Requests(1, 0, 0))
          .with(Flag.PINNED_READS, Flag.SLOW_STREAMS, Flag.VERSION_COVERS_ATTRIBUTES);

  /** Starts the version of a file whose ranges can be fetched apart. */
  private static final String RANGES = "ranges:";

  /** These change when a link is renewed, and say nothing of what it leads to. */
  private static final Pattern SIGNING =
      Pattern.compile(
          "(?i)(?:^|&)(?:x-(?:amz|goog|oss)-(?:date|expires|signature|credential|security-token)|expires|signature|sig|se|st)=[^&]*");

  /** In any other query, such short names may well choose the file. */
  private static final Pattern SIGNED =
      Pattern.compile("(?i)(?:^|&)(?:(?:x-(?:amz|goog|oss)-)?signature|sig)=[^&]{20}");

  private final WebClient client;
  private final DownloadCache cache;
  private final SequentialStreams streams;
  private final SequentialStreams secondStreams;
  private final RereadCheck reread;
  private final String query;

  private WebStore(
      WebClient client,
      DownloadCache cache,
      SequentialStreams streams,
      SequentialStreams secondStreams,
      RereadCheck reread,
      String query) {
    this.secondStreams = secondStreams;
    this.reread = reread;
    this.client = client;
    this.cache = cache;
    this.streams = streams;
    this.query = query;
  }

  static Store open(Location location, Settings settings) throws StoreException {
    return new WebStore(
        new WebClient(location, settings),
        new DownloadCache(),
        new SequentialStreams(settings.gate()),
        new SequentialStreams(settings.gate()),
        new RereadCheck(settings),
        location.query());
  }

  @Override
  public Store seenFrom(Location location) {
    return location.query().equals(query)
        ? this
        : new WebStore(client, cache, streams, secondStreams, reread, location.query());
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public String identity() {
    byte[] choice =
        (SIGNED.matcher(query).find() ? SIGNING.matcher(query).replaceAll("") : query)
            .getBytes(StandardCharsets.UTF_8);

    return client.origin() + (choice.length == 0 ? "" : "?" + Algorithm.SHA256.of(choice).hex());
  }

  private WebClient.Url url(String path) {
    return client.url(path, query);
  }

  @Override
  public String uri(String path) {
    return client.origin() + "/" + path;
  }

  @Override
  public String resolve(String typedPath) {
    return Names.withoutSlash(typedPath);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return Names.fileSystemProblem(name);
  }

  @Override
  public Probes probes() throws StoreException {
    return Probes.of(RouteProbes.of(client.home()));
  }

  @Override
  public @Nullable Entry statFile(String path) throws StoreException {
    Entry entry = stat(path);
    return entry == null || entry.isDirectory() ? null : entry;
  }

  @Override
  public Listing children(String directory) {
    return () -> {
      throw StoreException.invalid(
          uri(directory),
          "a web server cannot be listed. Name its files, or list them in --files-from.");
    };
  }

  @Override
  public Listing keys(String prefix, String after) {
    return children(prefix);
  }

  /** By GET, since a signed link allows no HEAD. A small file then needs no more. */
  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    if (path.isEmpty() || path.endsWith("/")) {
      return Entry.directory(path, 0, null);
    }
    WebClient.Url url = url(path);
    Entry known = cache.entry(url);
    if (known != null) {
      return known;
    }
    try (Response first =
        client.get(
            url,
            Map.of(
                "accept-encoding",
                "identity",
                "range",
                "bytes=0-" + (DownloadCache.SMALL_BYTES - 1)))) {
      if (first.status() == 404 || first.status() == 410) {
        return null;
      }
      // An empty file has no first byte, and a part may not say how long the whole is.
      if (first.status() == 416
          || (first.status() == 206 && new WebHeaders(first.headers()).size() < 0)) {
        try (Response whole = client.get(url, Map.of("accept-encoding", "identity"))) {
          return describe(url, path, whole);
        }
      }
      return describe(url, path, first);
    }
  }

  private Entry describe(WebClient.Url url, String path, Response reply) throws StoreException {
    if (reply.status() != 200 && reply.status() != 206) {
      throw WebClient.refusal(url, reply);
    }
    WebHeaders headers = new WebHeaders(reply.headers());
    Download body = new ObjectDownload(url.shown(), reply, headers.details());
    if (headers.size() < 0) {
      return cache.spool(
          url,
          path,
          headers,
          body,
          client.gate(),
          (digest, length) -> {
            if (isUnprotected(headers.details())) {
              reread.require(url.shown(), digest, length, () -> fetchUnsized(url));
            }
          });
    }
    String validators = headers.isFresh() ? "" : headers.validators();
    boolean ranges = reply.status() == 206 && !validators.isEmpty();
    Entry file =
        Entry.file(
            path,
            headers.size(),
            headers.modifiedMillis(),
            ranges ? RANGES + validators : validators,
            null);
    if (reply.status() == 206 || file.size() <= DownloadCache.SMALL_BYTES) {
      // Reading to the end also keeps the connection.
      byte[] start = firstBytes(body, (int) Math.min(file.size(), DownloadCache.SMALL_BYTES));
      if (start.length == file.size()) {
        cache.offer(url, file, body.details(), start);
      }
    }
    return file;
  }

  private boolean isUnprotected(Details details) {
    return !client.origin().secure() && details.checksums().isEmpty();
  }

  private Download fetchUnsized(WebClient.Url url) throws StoreException {
    Response reply = client.get(url, Map.of("accept-encoding", "identity"));
    if (reply.status() != 200) {
      throw WebClient.refusal(url, reply);
    }
    return new ObjectDownload(url.shown(), reply, new WebHeaders(reply.headers()).details());
  }

  private byte[] firstBytes(Download body, int wanted) throws StoreException {
    byte[] bytes = new byte[wanted];
    int filled = 0;
    while (filled < wanted) {
      int count = body.read(bytes, filled, wanted - filled);
      if (count < 0) {
        return Arrays.copyOf(bytes, filled);
      }
      filled += count;
    }
    client.gate().received(filled);
    return bytes;
  }

  @Override
  public boolean readsInOrder(Entry file) {
    return !file.version().startsWith(RANGES) && cache.entry(url(file.path())) == null;
  }

  @Override
  public boolean readsOnlyHere(Entry file) {
    return !file.version().startsWith(RANGES) || cache.entry(url(file.path())) != null;
  }

  @Override
  public Details details(Entry file) throws StoreException {
    Details known = cache.details(url(file.path()));
    if (known != null) {
      return known;
    }
    try (Download first =
        fetch(
            file,
            readsInOrder(file)
                ? ByteRange.whole(file)
                : new ByteRange(0, Math.min(1, file.size())))) {
      return first.details();
    }
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    WebClient.Url url = url(file.path());
    Download known = cache.read(url, file, range);
    if (known != null && cache.isSpooled(url)) {
      return known;
    }
    Download first = known != null ? known : fetch(file, range, streams);
    return isUnprotected(first.details())
        ? reread.checking(
            url.shown(), first, range.length(), () -> fetch(file, range, secondStreams))
        : first;
  }

  private Download fetch(Entry file, ByteRange range, SequentialStreams inOrder)
      throws StoreException {
    return readsInOrder(file)
        ? inOrder.read(url(file.path()), file, range, () -> fetch(file, ByteRange.whole(file)))
        : fetch(file, range);
  }

  private Download fetch(Entry file, ByteRange range) throws StoreException {
    WebClient.Url url = url(file.path());
    Response reply = client.get(url, ObjectDownload.requestHeaders(file, range));
    if (reply.status() != 200 && reply.status() != 206) {
      StoreException refusal = WebClient.refusal(url, reply);
      throw refusal.kind() == StoreException.Kind.NOT_FOUND
          ? StoreException.vanished(url.shown())
          : refusal;
    }
    WebHeaders headers = new WebHeaders(reply.headers());
    String listed = file.version().replaceFirst("^" + RANGES, "");
    if (headers.size() != file.size()
        || !(listed.isEmpty() || listed.equals(headers.validators()))) {
      reply.close();
      throw StoreException.changed(url.shown());
    }
    return ObjectDownload.of(url.shown(), file, range, reply, headers.details());
  }

  /** Every reply was checked to be of the listed version, or to repeat the one before. */
  @Override
  public void confirmUnchanged(Entry file) {}

  @Override
  public void close() {
    streams.close();
    secondStreams.close();
    cache.close();
    client.close();
  }
}
