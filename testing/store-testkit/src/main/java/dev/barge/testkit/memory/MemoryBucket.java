package dev.barge.testkit.memory;

import dev.barge.store.BulkDelete;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The store as an object store. */
final class MemoryBucket extends MemoryStore implements KeyAccess, BulkDelete, ConditionalDelete {
  private static final int MAX_KEY_BYTES = 1024;

  MemoryBucket(MemorySite site, RequestGate gate) {
    super(site, gate);
  }

  @Override
  public String resolve(String typedPath) {
    return Names.withoutSlash(typedPath);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return Names.utf8Length(directory + name) > MAX_KEY_BYTES
        ? "a key is at most " + MAX_KEY_BYTES + " bytes long"
        : null;
  }

  @Override
  public @Nullable Entry statFile(String path) throws StoreException {
    return request(Operation.STAT, path, () -> Optional.ofNullable(files.exactly(path)))
        .filter(Entry::isFile)
        .orElse(null);
  }

  @Override
  public Listing keys(String prefix, String after) {
    return listing(prefix, after, false);
  }

  @Override
  public Listing children(String directory, String after) {
    return listing(directory, after, true);
  }

  @Override
  public void deleteVersion(Entry file) throws StoreException {
    change(
        Operation.DELETE,
        file.path(),
        () -> {
          if (!deleteUnlessChanged(file)) {
            throw StoreException.changed(uri(file.path()));
          }
        });
  }

  @Override
  public Set<String> deleteTogether(List<Entry> listed) throws StoreException {
    Set<String> deleted = new HashSet<>();
    if (!listed.isEmpty()) {
      change(
          Operation.BULK_DELETE,
          listed.get(0).path(),
          () -> {
            for (Entry file : listed) {
              if (deleteUnlessChanged(file)) {
                deleted.add(file.path());
              }
            }
          });
    }
    return deleted;
  }

  private boolean deleteUnlessChanged(Entry file) {
    Entry now = files.exactly(file.path());
    if (now != null && !file.isSameAs(now)) {
      return false;
    }
    files.nodes.remove(file.path());
    return true;
  }
}
