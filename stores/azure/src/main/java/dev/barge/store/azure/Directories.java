package dev.barge.store.azure;

import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Access;
import dev.barge.store.Attributes;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Directories as Hadoop and Azure's tools mark them: by an empty blob with the directory's name, no
 * slash, and a flag in its metadata. A hierarchical account makes a real directory of such a blob.
 */
record Directories(Container container, BlobReader reader, BlobMetadata metadata) {
  private static final String FLAG = BlobMetadata.PREFIX + BlobMetadata.DIRECTORY_FLAG;

  private BlobReader.@Nullable Found find(String name) throws StoreException {
    BlobReader.Found found = reader.find(name);
    return found != null && found.entry().isDirectory() ? found : null;
  }

  /** The blob that marks a directory, which no listing below the directory shows. */
  @Nullable Entry marker(String directory) throws StoreException {
    Entry found = reader.entry(Names.withoutSlash(directory));
    return found != null && found.isDirectory() ? found : null;
  }

  /** The right to list a directory does not always reach its marker, which may be a private one. */
  private @Nullable Entry markerOrPrivate(String directory) throws StoreException {
    try {
      return marker(directory);
    } catch (StoreException e) {
      if (e.kind() == Kind.DENIED) {
        return Entry.directory(directory, 0, new Access(0700, null));
      }
      throw e;
    }
  }

  /** The marker, and then the keys below it. */
  Listing markedBefore(String directory, Listing keys) {
    return new Listing() {
      private boolean looked;

      @Override
      public @Nullable List<Entry> nextPage() throws StoreException {
        if (looked) {
          return keys.nextPage();
        }
        Entry marker = markerOrPrivate(directory);
        looked = true;
        return marker == null ? List.of() : List.of(marker);
      }
    };
  }

  Details details(String directory) throws StoreException {
    BlobReader.Found found = find(Names.withoutSlash(directory));
    // Some tools mark a directory as in S3.
    found = found != null ? found : find(directory);
    if (found == null) {
      throw StoreException.vanished(container.uri(directory));
    }
    return new Details(List.of(), BlobMetadata.read(found.headers()));
  }

  /** Unless it is {@code replacing}, a directory that has metadata keeps it. */
  void create(String directory, Attributes attributes, boolean replacing) throws StoreException {
    if (directory.isEmpty()) {
      return;
    }
    String name = Names.withoutSlash(directory);
    BlobNames.require(container, name);
    Map<String, String> headers = metadata.headers(attributes, container.uri(directory));
    try {
      container.call(
          BlobWriter.putBlob(name)
              .headers(headers)
              .header(FLAG, "true")
              .header("if-none-match", "*"));
    } catch (StoreException e) {

      boolean taken = e.kind() == Kind.CHANGED || ServerError.statusOf(e) == 409;
      BlobReader.Found found = taken ? reader.find(name) : null;
      if (found == null) {
        throw e;
      }
      if (!found.entry().isDirectory()) {
        throw StoreException.notADirectory(container.uri(name));
      }
      if (replacing) {
        describe(name, found, headers);
      } else {
        describeIfBare(name, found, headers);
      }
    }
  }

  /** Only a hierarchical account's directory stays one without the flag. */
  private void describe(String name, BlobReader.Found found, Map<String, String> headers)
      throws StoreException {
    Request request = Request.object("PUT", name).query("comp", "metadata").headers(headers);
    if (!BlobReader.isRealDirectory(found.headers())) {
      request.header(FLAG, "true").ifVersion(Etags.in(found.headers()));
    }
    container.call(request);
  }

  /** A hierarchical account makes a directory for the first file in it, which may come first. */
  private void describeIfBare(String name, BlobReader.Found found, Map<String, String> headers)
      throws StoreException {

    boolean bare =
        found.headers().keySet().stream()
            .noneMatch(header -> header.startsWith(BlobMetadata.PREFIX) && !header.equals(FLAG));
    if (bare && !headers.isEmpty() && BlobReader.isRealDirectory(found.headers())) {
      describe(name, found, headers);
    }
  }

  /** Removes the markers of a directory, given a listing of its keys, unless it has anything. */
  boolean removeIfEmpty(String directory, Listing keys, BlobDeletes deletes) throws StoreException {
    boolean markedWithSlash = false;
    for (List<Entry> page = keys.nextPage(); page != null; page = keys.nextPage()) {
      for (Entry entry : page) {
        if (!entry.isDirectory() || !entry.path().equals(directory)) {
          return false;
        }
        markedWithSlash = true;
      }
    }
    String name = Names.withoutSlash(directory);
    BlobReader.Found marker = find(name);
    try {
      if (marker != null) {
        // By version, or a file that took the name just now would go.
        deletes.version(name, Etags.in(marker.headers()));
      }
    } catch (StoreException e) {
      if (e.kind() == Kind.CHANGED || AzureErrors.has(e, "DirectoryIsNotEmpty")) {
        return false;
      }
      throw e;
    }
    if (markedWithSlash) {
      deletes.named(directory);
    }
    return true;
  }
}
