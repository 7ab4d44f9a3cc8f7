package dev.barge.store.s3;

import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;

/** In SeaweedFS a directory holds its name for minutes after its last key has gone. */
record StaleDirectories(Bucket bucket) {
  private static final int PAGE_KEYS = 100;

  /** Whether it has no key, not even a marker. */
  boolean isStale(String directory) throws StoreException {
    return bucket.isSeaweed() && collect(directory, new ArrayList<>());
  }

  /** False if it is not stale. The server deletes no directory that has got a key meanwhile. */
  boolean remove(String directory) throws StoreException {
    List<String> deepestFirst = new ArrayList<>();
    if (!bucket.isSeaweed() || !exists(directory) || !collect(directory, deepestFirst)) {
      return false;
    }
    for (String stale : deepestFirst) {
      bucket.call(Request.object("DELETE", stale));
    }
    return true;
  }

  /** Deleting a directory that is not there would delete the file of its name. */
  private boolean exists(String directory) throws StoreException {
    PageRequest first = new PageRequest(Names.withoutSlash(directory), true, 1, "", null);
    return bucket.page(first).entries().stream().anyMatch(entry -> entry.path().equals(directory));
  }

  /** Stops with false at the first key. */
  private boolean collect(String directory, List<String> stale) throws StoreException {
    String token = null;
    do {
      Page page = bucket.page(new PageRequest(directory, true, PAGE_KEYS, "", token));
      for (Entry entry : page.entries()) {
        if (!entry.isDirectory()
            || entry.path().equals(directory)
            || !collect(entry.path(), stale)) {
          return false;
        }
      }
      token = page.nextToken();
    } while (token != null);
    stale.add(directory);
    return true;
  }
}
