package dev.barge.store.local;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One local directory, a page at a time. */
final class LocalListing implements Listing {
  private static final int PAGE_ENTRIES = 1000;

  private final String directory;
  private @Nullable DirectoryStream<Path> stream;
  private @Nullable Iterator<Path> files;
  private @Nullable StoreException failure;

  LocalListing(String directory) {
    this.directory = directory;
  }

  @Override
  @SuppressWarnings("StreamResourceLeak") // Closed by close().
  public @Nullable List<Entry> nextPage() throws StoreException {
    // A directory stream cannot go back, so going on after a failure would lose entries.
    if (failure != null) {
      throw failure;
    }
    try {
      if (files == null) {
        stream = Files.newDirectoryStream(LocalFiles.file(directory));
        files = stream.iterator();
      }
      if (!files.hasNext()) {
        return null;
      }
      List<Entry> page = new ArrayList<>();
      while (page.size() < PAGE_ENTRIES && files.hasNext()) {
        Entry entry = describe(files.next());
        if (entry != null) {
          page.add(entry);
        }
      }
      return page;
    } catch (DirectoryIteratorException e) {
      failure =
          LocalFiles.translate(LocalFiles.uri(directory), Objects.requireNonNull(e.getCause()));
    } catch (IOException e) {
      // It was not opened, so it may be tried again.
      throw LocalFiles.translate(LocalFiles.uri(directory), e);
    }
    throw failure;
  }

  private @Nullable Entry describe(Path file) {
    String path = directory + file.getFileName();
    // The JDK puts U+FFFD for bytes that it cannot decode, which would rename the file.
    if (path.indexOf('\uFFFD') >= 0
        && !(LocalFiles.encodes(path) && LocalFiles.file(path).equals(file))) {
      return Entry.unusable(
          path, "the name is not valid UTF-8, or the locale is not UTF-8. Rename the file.");
    }
    try {
      return LocalFiles.entry(path, file);
    } catch (IOException e) {
      return Entry.unusable(path, LocalFiles.translate(path, e).reason());
    }
  }

  @Override
  public void close() {
    if (stream != null) {
      LocalFiles.release(stream);
    }
  }
}
