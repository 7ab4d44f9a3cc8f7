package dev.barge.store.hadoop.har;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One level of a bucket, with its markers turned into the directories that they stand for. */
final class BucketDirectory implements Listing {
  private final Store bucket;
  private final String directory;
  private final Listing keys;
  private @Nullable List<Entry> unconverted;

  BucketDirectory(Store bucket, String directory) {
    this.bucket = bucket;
    this.directory = directory;
    this.keys = bucket.children(directory);
  }

  @Override
  public @Nullable List<Entry> nextPage() throws StoreException {
    // Kept, so that a failure below does not lose the page.
    List<Entry> page = unconverted == null ? keys.nextPage() : unconverted;
    unconverted = page;
    if (page == null) {
      return null;
    }
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : page) {
      String path = entry.path();
      if (entry.isFile() && entry.size() == 0 && path.endsWith(Entry.FOLDER_MARKER_SUFFIX)) {
        String marked =
            path.substring(0, path.length() - Entry.FOLDER_MARKER_SUFFIX.length()) + "/";
        if (!marked.equals(directory + "/") && isEmpty(marked)) {
          entries.add(Entry.directory(marked, entry.modifiedMillis(), null));
        }
      } else if (!path.equals(directory)) {
        entries.add(entry);
      } else if (entry.size() > 0) {
        entries.add(
            Entry.unusable(
                path + "(its own key)", "holds data under a name that ends in a slash."));
      }
    }
    unconverted = null;
    return entries;
  }

  /** One that has keys is in the listing already. */
  private boolean isEmpty(String marked) throws StoreException {
    try (Listing listing = bucket.children(marked)) {
      return !Listing.anyMatch(listing, entry -> true);
    }
  }

  @Override
  public void close() {
    keys.close();
  }
}
